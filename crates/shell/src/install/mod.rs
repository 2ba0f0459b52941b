//! `install`, `uninstall` and `doctor`. They know no client: each one says what it needs, in `clients`.

mod action;
mod doctor;
mod print;
mod program;
mod records;
mod version;

pub use self::doctor::doctor;

use self::action::Action;
use self::print::{print_line, print_list};
use self::records::{EditedFile, Install, Records};
use crate::clients::{Client, Note, Scope};
use crate::error::Result;
use crate::files;
use crate::options::Preferences;
use crate::settings::{self, Edit};

/// A new file of a project is as readable as its others. The user's own are private, as clients make them.
const SHARED: u32 = 0o644;

pub fn install(client: &Client, scope: &Scope, is_dry_run: bool) -> Result<()> {
    let mut records = Records::load()?;
    let mut actions = program::to_install(client)?;
    let edits = (client.edits)(scope)?;
    let mut install = Install {
        settings: edits[0].file.clone(),
        files: Vec::new(),
    };
    let mode = scope.project().map_or(files::PRIVATE, |_| SHARED);
    for edit in edits.iter().filter(|edit| edit.is_needed) {
        let text = files::read(&edit.file)?.unwrap_or_default();
        let edited = edit.change.add_to(&text).map_err(left_alone(edit))?;
        install.files.push(match records.of_file(&edit.file) {
            Some(earlier) if edit.change.is_partly_in(&text) => earlier.clone(),
            _ => EditedFile::new(&edit.file, &text, &edited),
        });
        if edited != text {
            actions.push(Action::Write(edit.file.clone(), edited.into(), mode));
        }
    }
    let mut steps = Vec::new();
    for note in (client.notes)(scope)? {
        match note {
            Note::Obstacle(cause) => return Err(format!("{cause}. Nothing was changed")),
            Note::Step(step) => steps.push(step),
        }
    }
    Preferences::check()?;

    if !is_dry_run {
        // The record comes first, so that `uninstall` can take back an install that stopped halfway.
        records.put(install);
        records.save()?;
    }
    let subject = format!("{}, {}", client.title, scope.describe());
    if actions.is_empty() {
        print_line(&format!(
            "Already installed in {subject}. Nothing was changed."
        ));
    } else {
        carry_out(&format!("Installing in {subject}"), &actions, is_dry_run)?;
        steps.push(format!("Restart {} if it is running.", client.title));
    }
    print_list("For you to do", &steps);
    print_list("Not covered", client.not_covered);
    print_list("Warning", version::warning(client).as_slice());
    Ok(())
}

pub fn uninstall(client: &Client, scope: &Scope, is_dry_run: bool) -> Result<()> {
    let mut records = Records::load()?;
    let edits = (client.edits)(scope)?;
    let install = records.take(&edits[0].file);
    let mut actions = Vec::new();
    for edit in edits {
        if records.of_file(&edit.file).is_none() {
            let record = install.as_ref().and_then(|it| it.of_file(&edit.file));
            actions.extend(to_undo(&edit, record)?);
        }
    }
    if install.is_some() && records.installs.is_empty() {
        actions.extend(program::to_uninstall()?);
    }

    let subject = format!("{}, {}", client.title, scope.describe());
    if install.is_some() && !is_dry_run {
        records.save()?;
    }
    if actions.is_empty() {
        print_line(&format!("Not installed in {subject}. Nothing was changed."));
    } else {
        carry_out(
            &format!("Uninstalling from {subject}"),
            &actions,
            is_dry_run,
        )?;
        let restart = format!("Restart {} if it is running.", client.title);
        print_list("For you to do", &[restart]);
    }
    Ok(())
}

/// There is no `record` where somebody else installed, and shared the settings.
fn to_undo(edit: &Edit, record: Option<&EditedFile>) -> Result<Option<Action>> {
    let Some(text) = files::read(&edit.file)? else {
        return Ok(None);
    };
    let left = match record.and_then(|it| it.original(&text, &edit.change)) {
        Some(original) => original,
        None => edit.change.remove_from(&text).map_err(left_alone(edit))?,
    };
    if left == text {
        return Ok(None);
    }
    let created = record.and_then(|it| it.created.clone());
    let was_there_before = record.is_some() && created.is_none();
    Ok(Some(if settings::is_blank(&left) && !was_there_before {
        Action::Remove(edit.file.clone(), created)
    } else {
        Action::Write(edit.file.clone(), left.into(), files::PRIVATE)
    }))
}

fn left_alone(edit: &Edit) -> impl Fn(String) -> String {
    let file = edit.file.display();
    move |cause| format!("cannot change {file}: {cause}. Nothing was changed")
}

fn carry_out(title: &str, actions: &[Action], is_dry_run: bool) -> Result<()> {
    let remark = is_dry_run.then_some(" (a dry run, which changes nothing)");
    print_line(&format!("{title}{}:", remark.unwrap_or_default()));
    for action in actions {
        let line = action.describe();
        if !is_dry_run {
            action.take()?;
        }
        print_line(&format!("  {line}"));
    }
    Ok(())
}
