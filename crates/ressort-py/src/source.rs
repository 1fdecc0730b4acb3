//! Where a level or a scene came from, with the bytes of its files, for a pickle to hold.

use crate::error::{FileError, guarded, unreadable};
use crate::pickle::{read_back, written};
use crate::take::Options;
use path_clean::clean;
use pyo3::prelude::*;
use ressort_scene::{FileError as Refusal, LevelOptions};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

type Resolver<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Something that is read from a file, and from those that it refers to.
pub trait Loaded: Sized + Send {
    fn from_disk(path: &Path, options: &LevelOptions) -> Result<Self, Refusal>;

    fn from_bytes(source: &Source, bytes: &[u8], resolver: Resolver) -> Result<Self, Refusal>;

    fn files(&self) -> &[PathBuf];
}

impl Loaded for ressort_scene::Level {
    fn from_disk(path: &Path, options: &LevelOptions) -> Result<Self, Refusal> {
        ressort_scene::load_level_with(path, options)
    }

    fn from_bytes(source: &Source, bytes: &[u8], resolver: Resolver) -> Result<Self, Refusal> {
        ressort_scene::level::load_level_from_bytes(&source.path, bytes, &source.options, resolver)
    }

    fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl Loaded for ressort_scene::Scene {
    fn from_disk(path: &Path, options: &LevelOptions) -> Result<Self, Refusal> {
        Self::open_with(path, options)
    }

    fn from_bytes(source: &Source, bytes: &[u8], resolver: Resolver) -> Result<Self, Refusal> {
        Self::from_bytes_with(&source.path, bytes, &source.options, resolver)
    }

    fn files(&self) -> &[PathBuf] {
        Self::files(self)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    path: PathBuf,
    options: LevelOptions,
    /// With none, it is built in, or must be read from disk again.
    #[serde(skip)]
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl PartialEq for Source {
    /// The same files may be named by other paths.
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
            && self.files.values().eq(other.files.values())
            && (!self.files.is_empty() || self.path == other.path)
    }
}

/// A source as a pickle holds it.
pub type Stored = (String, BTreeMap<String, Vec<u8>>);

pub fn refused(error: Refusal) -> PyErr {
    FileError::new_err(error.to_string())
}

impl Source {
    /// Takes the option `read`, and those of a level.
    pub fn open<T: Loaded>(py: Python, path: PathBuf, mut options: Options) -> PyResult<(T, Self)> {
        let read = options.take("read").filter(|read| !read.is_none());
        let mut source = Self { path, options: options.parse()?, files: BTreeMap::new() };
        let Some(read) = read else {
            let loaded: T = py.detach(|| source.load())?;
            source.keep(loaded.files())?;
            return Ok((loaded, source));
        };
        let mut files = BTreeMap::new();
        let loaded = source.resolve(&mut |path| {
            let bytes = read.call1((path,))?.extract::<Vec<u8>>()?;
            files.insert(clean(path), bytes.clone());
            Ok(bytes)
        })?;
        Ok((loaded, Self { files, ..source }))
    }

    /// Copies the files from disk, or else notes where to find them again. A Tiled world may search
    /// its folder, and a pipe can be read only once.
    fn keep(&mut self, files: &[PathBuf]) -> io::Result<()> {
        let copy = |path: &PathBuf| {
            let is_world = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("world"));
            (path.is_file() && !is_world).then_some(())?;
            Some((clean(path), std::fs::read(path).ok()?))
        };
        // The first is the file itself, by a path that may have lost a link.
        let paths = files.first().map(|_| &self.path).into_iter().chain(files.iter().skip(1));
        match paths.map(copy).collect() {
            Some(files) => self.files = files,
            None => self.path = std::path::absolute(&self.path)?,
        }
        Ok(())
    }

    pub fn stored(&self) -> PyResult<Stored> {
        let file =
            |(path, bytes): (&PathBuf, &Vec<u8>)| (path.display().to_string(), bytes.clone());
        Ok((written(self)?, self.files.iter().map(file).collect()))
    }

    pub fn revive((text, files): Stored) -> PyResult<Self> {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect();
        Ok(Self { files, ..read_back(&text)? })
    }

    pub fn load<T: Loaded>(&self) -> PyResult<T> {
        if self.files.is_empty() {
            let loaded = guarded(|| Ok(T::from_disk(&self.path, &self.options)))?;
            return loaded.map_err(|error| unreadable(&self.path, error));
        }
        self.resolve(&mut |path| {
            self.files.get(&clean(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
        })
    }

    fn resolve<T: Loaded>(&self, resolver: Resolver) -> PyResult<T> {
        let bytes = resolver(&self.path)?;
        guarded(|| Ok(T::from_bytes(self, &bytes, resolver)))?.map_err(refused)
    }
}
