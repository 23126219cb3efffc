//! A model's files, wherever they are.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::hub::Repository;
use crate::{Error, Result};

/// A model's files: a folder, or a Hugging Face repository through its local cache.
pub(crate) struct Store {
    name: String,
    repository: Option<Repository>,
}

/// The `model_type` in the `config.json` of a folder or a Hugging Face model, such as `whisper`.
pub fn model_type(name: &str) -> Result<String> {
    Store::open(name)?.model_type()
}

impl Store {
    pub fn open(name: &str) -> Result<Self> {
        let repository = (!Path::new(name).is_dir()).then(|| Repository::new(name)).transpose()?;
        Ok(Self { name: name.into(), repository })
    }

    pub fn path(&self, file: &str) -> Result<PathBuf> {
        match &self.repository {
            Some(repository) => repository.fetch(file),
            None => Ok(Path::new(&self.name).join(file)),
        }
    }

    /// Fetches whichever of two files the model has, with no request if one is here.
    pub fn either<'a>(&self, usual: &'a str, other: &'a str) -> Result<&'a str> {
        let is_here = |file: &&str| match &self.repository {
            Some(repository) => repository.cached(file).is_some(),
            None => Path::new(&self.name).join(file).is_file(),
        };
        if let Some(file) = [usual, other].into_iter().find(is_here) {
            return Ok(file);
        }
        match self.path(usual) {
            Err(Error::ModelNotFound { .. }) if self.path(other).is_ok() => Ok(other),
            found => found.map(|_| usual),
        }
    }

    pub fn text(&self, file: &str) -> Result<String> {
        let path = self.path(file)?;
        std::fs::read_to_string(&path).map_err(Error::read(&path))
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        let path = self.path(file)?;
        serde_json::from_str(&self.text(file)?).map_err(|error| match error.is_data() {
            true => self.unsupported(format!("{file}: {error}")),
            false => Error::corrupt(&path, error),
        })
    }

    fn model_type(&self) -> Result<String> {
        let config: serde_json::Value = self.json("config.json")?;
        Ok(config["model_type"].as_str().unwrap_or("unknown").to_owned())
    }

    /// Reads `config.json`, first making sure that it describes this kind of model.
    pub fn config<T: DeserializeOwned>(&self, model_type: &str) -> Result<T> {
        match self.model_type()? {
            found if found == model_type => self.json("config.json"),
            found => Err(self.unsupported(format!("it is a {found} model, not {model_type}"))),
        }
    }

    /// The settings of the feature extractor. From transformers 5 they are nested in the processor's.
    pub fn preprocessor<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(serde::Deserialize)]
        struct Processor<T> {
            feature_extractor: T,
        }
        match self.either("preprocessor_config.json", "processor_config.json")? {
            file @ "processor_config.json" => {
                Ok(self.json::<Processor<T>>(file)?.feature_extractor)
            }
            file => self.json(file),
        }
    }

    /// Each token's text, by id. Ids that `ids` leaves out are empty.
    pub fn tokens(ids: HashMap<String, usize>, count: usize) -> Vec<String> {
        let mut tokens = vec![String::new(); count];
        ids.into_iter().filter(|(_, id)| *id < count).for_each(|(token, id)| tokens[id] = token);
        tokens
    }

    pub fn require(&self, holds: bool, cause: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.unsupported(cause)) }
    }

    pub fn unsupported(&self, cause: impl ToString) -> Error {
        Error::UnsupportedModel { model: self.name.clone(), cause: cause.to_string() }
    }
}
