//! `gridplay jigsaw solve` on scans of loose pieces.

use std::fs;

use gridplay::jigsaw::Image;
use serde_json::json;
use tiff::encoder::colortype::RGB8;

use crate::common::command::{run, scratch_file};

const FIRST: &str = "docs/pictures/sheet-1.jpg";
const SECOND: &str = "docs/pictures/sheet-2.jpg";
const PHONE: &str = "docs/pictures/phone.jpg";
const HANDFUL: &str = "docs/pictures/handful.jpg";
const BOX: &str = "docs/pictures/box.jpg";

fn solve<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [&["jigsaw", "solve"], arguments].concat()
}

#[test]
fn solves_and_draws_the_sheets_of_the_manual() {
    let png = scratch_file("sheets.png");
    let answer = run(&solve(&[FIRST, SECOND, "--json", "--png", png.to_str().unwrap()]), "").json();
    assert_eq!((&answer["status"], &answer["matched"]), (&json!("solved"), &json!(17)));
    assert_eq!(answer["strays"], json!([]));
    let [image, x, y]: [u32; 3] = serde_json::from_value(answer["sources"][7].clone()).unwrap();
    assert!(image == 1 && x.abs_diff(232) < 6 && y.abs_diff(82) < 6, "{answer}");
    assert!(Image::decode(&fs::read(png).unwrap()).unwrap().size().width() > 500);

    let text = run(&solve(&[FIRST, SECOND]), "").success();
    assert!(text.starts_with("Solved: 4x3"), "{text}");
    assert!(text.ends_with(&format!("Sheet 2, {SECOND}: pieces 6 to 11\n")), "{text}");
}

#[test]
fn reports_a_blot_on_an_image_from_standard_input() {
    let image = Image::decode(&fs::read(FIRST).unwrap()).unwrap();
    let (size, mut pixels) = (image.size(), image.pixels().to_vec());
    (10..155).for_each(|y| pixels[y * size.width()..][10..155].fill([40; 3]));
    let blotted = Image::from_rgb(size, pixels.into_flattened()).unwrap().to_png();
    let png = scratch_file("blotted.png");
    let result = run(&solve(&["--json", "--png", png.to_str().unwrap()]), blotted);
    assert!(result.stderr.contains("is not a piece") && png.exists(), "{result:?}");
    let answer = result.json();
    assert_eq!(answer["sources"].as_array().unwrap().len(), 5);
    assert_eq!(answer["strays"][0]["kind"], "not_a_piece");
}

#[test]
fn each_page_of_a_tiff_is_a_sheet() {
    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    for page in [FIRST, SECOND].map(|path| Image::decode(&fs::read(path).unwrap()).unwrap()) {
        let (width, height) = (page.size().width() as u32, page.size().height() as u32);
        encoder.write_image::<RGB8>(width, height, &page.into_rgb()).unwrap();
    }
    let png = scratch_file("pages.png");
    let text = run(&solve(&["--png", png.to_str().unwrap()]), file.get_ref().clone()).success();
    assert!(text.starts_with("Solved: 4x3") && png.exists(), "{text}");
    assert!(text.ends_with("Sheet 2, -, page 2: pieces 6 to 11\n"), "{text}");
    assert!(run(&solve(&["--tiles", "5"]), file.into_inner()).refusal().contains("several pages"));
}

#[test]
fn names_a_sheet_that_is_given_twice_and_counts_it_once() {
    let result = run(&solve(&[FIRST, SECOND, FIRST, "--json"]), "");
    assert!(result.stderr.contains(&format!("{FIRST} shows the same pieces as")), "{result:?}");
    assert_eq!(result.json()["status"], "solved");
}

#[test]
fn lays_a_photograph_and_a_handful_on_the_box() {
    let answer = run(&solve(&[PHONE, "--box", BOX, "--json"]), "").json();
    assert_eq!((&answer["status"], &answer["width"]), (&json!("solved"), &json!(6)));

    let png = scratch_file("handful.png");
    let arguments =
        [HANDFUL, "--box", BOX, "--size", "6x4", "--json", "--png", png.to_str().unwrap()];
    let answer = run(&solve(&arguments), "").json();
    let cells = answer["cells"].as_array().unwrap().iter();
    let taken: Vec<_> =
        (0..).zip(cells).filter(|(_, cell)| !cell.is_null()).map(|at| at.0).collect();
    assert_eq!((taken, &answer["advice"]), (vec![1, 9, 10, 20], &json!([])));
    assert!(png.exists());
}

#[test]
fn says_that_a_box_is_of_another_puzzle() {
    let answer = run(&solve(&[FIRST, SECOND, "--box", PHONE, "--json"]), "").json();
    assert_eq!((&answer["status"], answer.get("cells")), (&json!("incomplete"), None));
    assert!(answer["reason"].as_str().unwrap().contains("not found on the box"), "{answer}");
}

#[test]
fn says_what_would_help_when_it_fails() {
    let text = run(&solve(&[HANDFUL]), "").success();
    assert!(text.contains("What may help: give the picture on the box"), "{text}");
}

#[test]
fn lays_and_draws_tiles() {
    let pixel = |x: usize, y: usize| [4 * x, 6 * y, x * y / 10].map(|value| value as u8);
    let mosaic = |shift: usize| {
        let pixels = (0..60 * 40).flat_map(|at| pixel((at + shift) % 60, at / 60));
        Image::from_rgb((60, 40), pixels.collect()).unwrap()
    };
    let png = scratch_file("tiles.png");
    let arguments = ["--tiles", "20", "--no-turns", "--png", png.to_str().unwrap()];
    run(&solve(&arguments), mosaic(20).to_png()).success();
    assert_eq!(Image::decode(&fs::read(png).unwrap()), Ok(mosaic(0)));
    assert!(run(&solve(&[FIRST, SECOND, "--tiles", "20"]), "").refusal().contains("one image"));
}

#[test]
fn stops_tracing_at_the_time_limit() {
    let answer = run(&solve(&[FIRST, "--json", "--seconds", "0"]), "").json();
    assert_eq!(answer, json!({"status": "stopped", "limit": "time"}));
}

#[test]
fn names_the_file_that_is_no_image() {
    let fake = scratch_file("no-image.JPG");
    fs::write(&fake, "0 0 0 0").unwrap();
    let fake = fake.to_str().unwrap();
    for arguments in [&[fake][..], &[FIRST, fake]] {
        let refusal = run(&solve(arguments), "").refusal();
        assert!(refusal.contains("no-image.JPG: it is not a PNG, JPEG or TIFF image"), "{refusal}");
    }
    let blank = Image::from_grey((9, 9), &[0; 81]).unwrap().to_png();
    assert!(run(&solve(&[]), blank).refusal().contains("no pieces were found"));
}
