//! Runs the code in the README and the manual as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    readme: "README.md",
    flip: "docs/flip.md",
    jigsaw: "docs/jigsaw.md",
    jigsaw_inexact: "docs/jigsaw-inexact.md",
    jigsaw_scans: "docs/jigsaw-scans.md",
    connect6: "docs/connect6.md",
    your_own_puzzle: "docs/your-own-puzzle.md",
    your_own_game: "docs/your-own-game.md",
}
