//! Connecting the user's own engine, and keeping it as run B.

use std::path::Path;

use super::parts::{Arrival, Connection, Page, Source};
use super::saving::saved_message;
use super::{Action, State};
use crate::error::{Error, Result};
use crate::formats;
use crate::formats::disk::sources;
use crate::formats::native::builtin;
use crate::formats::parameters;
use crate::lab::driving::{DrivenEngine, Goal};
use crate::lab::tuning::Case;
use crate::sim::model::{Scene, Value};

/// The actions on a driven engine.
pub enum Drive {
    /// Runs a command. Only the box that the user types it in may ask for this.
    Connect(String),
    Connected(Box<DrivenEngine>),
    Disconnect,
    /// Gives the parameter at this place a value.
    Set(usize, f64),
    /// Gives parameters the values that a file has for their names.
    SetAll(Vec<(String, Value)>),
    /// Goes back to the values that the last Solve started from.
    Unsolve,
    Copied,
    /// Makes one of the probing shots the live one.
    ShowProbe(Box<Scene>),
    SolveForTheTable,
    SolveForTheSet,
}

impl From<Drive> for Action {
    fn from(action: Drive) -> Self {
        Self::Drive(action)
    }
}

impl State {
    fn connection(&mut self) -> Result<&mut Connection> {
        self.engine.as_mut().ok_or_else(|| Error::format("No engine is connected. Connect one under Your engine."))
    }

    pub(super) fn drive(&mut self, action: Drive) -> Result<()> {
        // No frame waits for an engine, however briefly.
        let jobs = self.jobs.without_patience();
        match action {
            Drive::Connect(command) => self.start_task(move |progress| {
                Ok(Drive::Connected(DrivenEngine::start(&command, progress)?.into()).into())
            }),
            Drive::Connected(engine) => self.receive_engine(*engine)?,
            Drive::Disconnect => {
                self.engine = None;
                self.runs.forget_the_engine();
                self.solve();
            }
            Drive::Set(index, value) => {
                let Connection { engine, values, .. } = self.connection()?;
                let parameter = &engine.parameters()[index];
                parameter
                    .check(value)
                    .map_err(|message| Error::invalid(format!("engine.{}", parameter.name), message))?;
                values[index] = value;
            }
            Drive::SetAll(named) => {
                let connection = self.connection()?;
                connection.values = connection.engine.values_with(&named)?;
                connection.saved_values.clone_from(&connection.values);
            }
            Drive::Unsolve => {
                let connection = self.connection()?;
                if let Some(tuned) = connection.tuned.take() {
                    connection.values = tuned.parameters.iter().map(|parameter| parameter.start).collect();
                }
            }
            Drive::Copied => {
                let connection = self.connection()?;
                connection.saved_values.clone_from(&connection.values);
                self.messages.tell("Copied the engine's parameters.");
            }
            Drive::ShowProbe(probe) => {
                let table = self.editor.table().clone();
                let scene = table.host(&probe)?;
                self.begin(Arrival { table, ..Arrival::on_its_own_table(scene) });
            }
            Drive::SolveForTheTable => {
                let table = self.editor.table().empty_scene();
                self.connection()?.solve(&jobs, Goal::Table(table.into()));
            }
            Drive::SolveForTheSet => {
                let mut cases: Vec<Case> = self.editor.lineup().cases().into_iter().collect::<Result<_>>()?;
                cases.retain(|case| !case.targets.is_empty());
                if cases.is_empty() {
                    return Err(Error::format("The set has no targets. Make some under Tune."));
                }
                self.connection()?.solve(&jobs, Goal::Targets(cases));
            }
        }
        Ok(())
    }

    /// Until the user has chosen a table or changed the shot, an engine is held against the measured pool table.
    fn receive_engine(&mut self, engine: DrivenEngine) -> Result<()> {
        if self.editor.is_untouched() {
            let mut bank = Scene::built_in("bank")?;
            bank.move_to_table(builtin::preset("pool-measured")?);
            self.begin(Arrival { claims_the_table: true, ..Arrival::on_its_own_table(bank) });
        }
        self.runs.forget_the_engine();
        self.runs.engine_name = Some(engine.name().into());
        self.engine = Some(Connection::new(engine));
        self.runs.source_a = Source::Live;
        self.runs.source_b = Source::Engine;
        self.navigation.go_to(Page::Engine);
        self.solve();
        Ok(())
    }

    /// Asks the engine for whatever of it is on screen, and takes in its answers.
    pub(super) fn follow_the_engine(&mut self) -> Result<()> {
        let jobs = self.jobs.without_patience();
        let page = self.page();
        let Some(connection) = &mut self.engine else { return Ok(()) };
        connection.poll()?;
        if page == Page::Engine {
            connection.assess(&jobs, self.editor.table().empty_scene());
        }
        let is_shown = [self.runs.source_a, self.runs.source_b].contains(&Source::Engine);
        if is_shown && connection.play(&jobs, &self.editor.draft.scene) {
            self.runs.engine_run = connection.run.clone().and_then(Result::ok);
            self.solve();
        }
        Ok(())
    }

    pub(super) fn open_parameters(&mut self, path: &Path) {
        let path = path.to_owned();
        self.start_task(move |_| {
            let named = parameters::open(&path)?;
            // Saving over the file is how it is refined.
            sources::release(&path);
            Ok(Drive::SetAll(named).into())
        });
    }

    pub(super) fn save_parameters(&mut self, path: &Path) -> Result<()> {
        let connection = self.connection()?;
        let tuned = connection.tuned.as_ref().filter(|tuned| tuned.values == connection.values);
        let note = tuned.map(|tuned| tuned.summary()).unwrap_or_default();
        formats::check_writable(path)?;
        formats::write_text(path, &parameters::to_json(&connection.engine.greeting, &connection.values, &note))?;
        connection.saved_values.clone_from(&connection.values);
        self.messages.tell(saved_message(path));
        Ok(())
    }
}
