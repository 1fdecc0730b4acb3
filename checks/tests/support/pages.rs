//! The pages of the manual, and the code on them.

use std::path::Path;

/// The name and the text of the README and of each page in `docs`.
pub fn all() -> impl Iterator<Item = (String, String)> {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let root = folders.find(|it| it.join("docs").is_dir()).expect("this is a checkout");
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.chain([root.join("README.md")]).map(|path| {
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        (path.file_stem().unwrap().to_string_lossy().into_owned(), text)
    })
}

/// The fenced blocks of a page that are in this language.
pub fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}
