//! Rendering the SVG of a chart or a picture as PNG, with `resvg`.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use super::text::{font_file, is_in_font};

/// Why nothing could be rendered. The caller says what it was drawing.
pub type Failure = Box<dyn std::error::Error>;

/// Pixels of a PNG to a unit of the SVG, where no size is asked for.
const USUAL_SCALE: f32 = 1.5;

/// A gigabyte of them. A long game on a sprawling board would ask for hundreds.
const MOST_PIXELS: u64 = 1 << 28;

/// The level of compression, from 1 to 9.
const EFFORT: u8 = 2;

static OWN_FONT: LazyLock<usvg::Options<'static>> = LazyLock::new(with_own_font);

/// Only for text that needs them, since they are slow to find and differ from machine to machine.
static ALL_FONTS: LazyLock<usvg::Options<'static>> = LazyLock::new(|| {
    let mut options = with_own_font();
    options.fontdb_mut().load_system_fonts();
    options
});

fn with_own_font() -> usvg::Options<'static> {
    let mut options = usvg::Options::default();
    let font = fontdb::Source::Binary(Arc::new(font_file()));
    options.fontdb_mut().load_font_source(font);
    options
}

pub fn render(svg: &str, has_fixed_size: bool) -> Result<Vec<u8>, Failure> {
    let scale = if has_fixed_size { 1.0 } else { USUAL_SCALE };
    let pixels = rasterize(svg, scale)?;
    Ok(encode(&pixels)?)
}

pub fn rasterize(svg: &str, scale: f32) -> Result<Pixmap, Failure> {
    let options = if is_in_font(svg) {
        &OWN_FONT
    } else {
        &ALL_FONTS
    };
    let tree = usvg::Tree::from_str(&with_direction_marks(svg), options)?;
    let width = (tree.size().width() * scale) as u32;
    let height = (tree.size().height() * scale) as u32;
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(
            format!("{width} × {height} pixels are too many; SVG has no such limit").into(),
        );
    }
    let mut pixels = Pixmap::new(width, height).ok_or("it is too large")?;
    // Opaque white, in every channel.
    pixels.data_mut().fill(u8::MAX);
    resvg::render(
        &tree,
        Transform::from_scale(scale, scale),
        &mut pixels.as_mut(),
    );
    Ok(pixels)
}

/// `plotters` centres a label with `dy`, which `usvg` applies from the first character rightwards,
/// and so to only one letter of a label that runs from right to left. An invisible left-to-right mark
/// after each opening tag makes the first character the leftmost.
fn with_direction_marks(svg: &str) -> String {
    svg.replace("\">\n", "\">\u{200e}")
}

/// `Pixmap` has an encoder of its own, but it is slow. Flat colours need no filter.
fn encode(pixels: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(EFFORT));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pixels of a label that is written as `plotters` writes one.
    fn drawn(place: &str, text: &str) -> Vec<u8> {
        let page = r#"xmlns="http://www.w3.org/2000/svg" width="120" height="40""#;
        let font = r#"font-family="DejaVu Sans" font-size="20""#;
        let svg = format!("<svg {page}>\n<text {place} {font}>\n{text}\n</text>\n</svg>");
        rasterize(&svg, 1.0).unwrap().take()
    }

    #[test]
    fn a_label_is_lowered_as_a_whole_in_any_script() {
        for text in ["Wáve", "Ωμέγα", "Привет", "שלום 12", "مرحبا"] {
            let lowered = drawn(r#"y="20" dy="0.5ex""#, text);
            assert!(lowered.contains(&0), "{text}");
            assert!(lowered == drawn(r#"y="25""#, text), "{text}");
        }
    }
}
