//! Stands in for the real game in tests. It takes the game's flags and overwrites its saves, and
//! prints what it was given. Files in the project's folder tell it to `fail` or to `stay`.

use std::fs;
use std::io;
use std::path::Path;
use std::process::ExitCode;

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let value_of = |flag: &str| {
        let mut from_flag = arguments.iter().skip_while(|argument| *argument != flag);
        from_flag.nth(1)
    };
    println!("arguments: {}", arguments.join(" | "));

    let world = value_of("--world").cloned().unwrap_or_default();
    let path = if world.contains(".ozone") {
        world
    } else {
        format!("GameData/Worlds/{world}/World.ozone")
    };
    let text = fs::read_to_string(path)?;
    let start = text.lines().find(|line| line.starts_with("playerstart"));
    println!("start: {}", start.unwrap_or("none"));

    fs::create_dir_all("GameData/Saves")?;
    for save in ["GameData/Saves/TF.sav", "GameData/Saves/POS.sav"] {
        fs::write(save, "from a test run")?;
    }
    println!("loaded");

    if Path::new("fail").exists() {
        eprintln!("no OpenGL 3.3");
        return Ok(ExitCode::from(3));
    }
    if let Some(file) = value_of("--shot") {
        let picture = image::RgbImage::from_pixel(128, 96, image::Rgb([200, 30, 160]));
        picture.save(file).map_err(io::Error::other)?;
    }
    while Path::new("stay").exists() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    Ok(ExitCode::SUCCESS)
}
