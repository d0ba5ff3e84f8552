//! The flag for each setting that the library's errors and notices can point to.

use crate::error::Setting;

pub fn spell(setting: Setting) -> &'static str {
    match setting {
        Setting::AllowExternal => "--allow-external",
        Setting::ExactAlways => "`--exact always`",
        Setting::Folder => "--out",
        Setting::Force => "--force",
        Setting::Games => "--games",
        Setting::Memory => "--memory",
        Setting::NoCharts => "--no-charts",
        Setting::Resume => "--resume",
    }
}
