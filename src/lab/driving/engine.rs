//! The user's engine, with a process for each thread that is using it.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::launch;
use super::process::Process;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::protocol::{Answer, Greeting, Launch, Parameter};
use crate::lab::audit::Audit;
use crate::progress::Progress;
use crate::sim::model::{Scene, Value};
use crate::sim::run::Shot;
use crate::text::{excerpt, quoted};
use crate::track::Track;

/// The engine's parameter *values* are passed with each shot, in the order of [`Self::parameters`].
pub struct DrivenEngine {
    words: Vec<String>,
    pub greeting: Greeting,
    idle: Mutex<Vec<Process>>,
}

impl DrivenEngine {
    /// Runs a command, which must be one that the user has just typed. It is split as a shell would, but none runs it.
    pub fn start(command: &str, progress: &Progress) -> Result<Self> {
        // On Windows a backslash is part of a path, and escapes nothing.
        let escaped = if cfg!(windows) { command.replace('\\', r"\\") } else { command.into() };
        let words = shlex::split(&escaped).filter(|words| !words.is_empty()).ok_or_else(|| {
            Error::format(format!("\"{}\" is no command; name a program, and close every quote", excerpt(command)))
        });
        let words = words.map_err(of_the_engine)?;
        let (process, greeting) = greeted(&words, progress).map_err(of_the_engine)?;
        Ok(Self { words, greeting, idle: Mutex::new(vec![process]) })
    }

    pub fn name(&self) -> &str {
        &self.greeting.name
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.greeting.parameters
    }

    pub fn index_of(&self, name: &str) -> Result<usize> {
        let names = || self.parameters().iter().map(|parameter| &parameter.name);
        names().position(|own| own == name).ok_or_else(|| Error::unknown("parameter of the engine", name, names()))
    }

    /// The engine's own values, with some changed by name.
    pub fn values_with(&self, changes: &[(String, Value)]) -> Result<Vec<f64>> {
        let mut values: Vec<f64> = self.parameters().iter().map(|parameter| parameter.value).collect();
        for (name, value) in changes {
            let index = self.index_of(name)?;
            let invalid = |message: String| Error::invalid(format!("engine.{name}"), message);
            values[index] = match value {
                Value::Flag(is_on) => u8::from(*is_on).into(),
                other => other.to_number().map_err(|error| invalid(error.to_string()))?,
            };
            self.parameters()[index].check(values[index]).map_err(invalid)?;
        }
        Ok(values)
    }

    pub fn answer(&self, values: &[f64], launch: &Launch, progress: &Progress) -> Result<Answer> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let ask = || {
            progress.check()?;
            let waiting = idle().pop();
            let mut process = waiting.map_or_else(|| greeted(&self.words, progress).map(|(process, _)| process), Ok)?;
            let line = process.ask(launch.request(self.parameters(), values), progress)?;
            let answer = launch.read_answer(&line).map_err(|cause| not_understood(&line, "an answer", &cause))?;
            idle().push(process);
            Ok(answer)
        };
        ask().map_err(of_the_engine)
    }

    pub fn play(&self, values: &[f64], launch: &Launch, progress: &Progress) -> Result<Track> {
        match self.answer(values, launch, progress)? {
            Answer::Played(track) => Ok(*track),
            Answer::Refused(words) => Err(of_the_engine(Error::format(format!("it refused a shot, and said {words}")))),
        }
    }

    pub fn play_all(&self, values: &[f64], launches: &[Launch], progress: &Progress) -> Result<Vec<Track>> {
        launches.par_iter().map(|launch| self.play(values, launch, progress)).collect()
    }

    /// The engine's run of a scene, with the contacts that its track shows.
    pub fn run(&self, values: &[f64], scene: &Scene, progress: &Progress) -> Result<Shot> {
        let launch = launch::of_scene(scene, progress)?;
        Audit::replay_as(self.play(values, &launch, progress)?, scene).map_err(of_the_engine)
    }
}

fn greeted(words: &[String], progress: &Progress) -> Result<(Process, Greeting)> {
    let mut process = Process::start(words)?;
    let line = process.next_line(progress)?;
    let greeting = Greeting::parse(&line).map_err(|cause| not_understood(&line, "its name and parameters", &cause))?;
    Ok((process, greeting))
}

fn not_understood(line: &str, wanted: &str, cause: &Error) -> Error {
    Error::format(if line.starts_with('{') {
        format!("{cause}. It printed \"{}\"", excerpt(line))
    } else {
        format!("it printed {} in place of {wanted}; write anything else to standard error", quoted(line))
    })
}

/// Says whose fault an error is. The protocol settles the units, so no question about them is put to the user.
pub fn of_the_engine(error: Error) -> Error {
    match error.ambiguity_details() {
        _ if error.kind() == ErrorKind::Cancelled => error,
        [detail, ..] => Error::format(format!("{detail}; answer in metres and seconds")).in_file("the engine"),
        [] => error.in_file("the engine"),
    }
}
