//! `doctor`: looks at what is installed for this project and for the user, and tries it.

use super::print::{print_line, print_list};
use super::records::Records;
use super::{program, version};
use crate::clients::{self, Client, Note, Scope};
use crate::error::Result;
use crate::files;
use crate::options::Preferences;
use crate::settings::Edit;
use crate::trial::Trial;

#[derive(Default)]
struct Findings {
    working: Vec<&'static str>,
    broken: Vec<String>,
    warnings: Vec<String>,
}

/// Returns whether all that is installed works.
pub fn doctor() -> Result<bool> {
    let records = Records::load()?;
    let mut is_well = true;
    for client in clients::ALL {
        let mut scopes = Vec::new();
        for scope in [Scope::this_project()?, Scope::User] {
            if is_installed(client, &scope, &records)? {
                scopes.push(scope);
            }
        }
        if scopes.is_empty() {
            print_line(&format!("{}: not installed", client.title));
        }
        for scope in scopes {
            let findings = examine(client, &scope)?;
            is_well &= findings.broken.is_empty();
            let verdict = if findings.broken.is_empty() {
                "installed"
            } else {
                "BROKEN"
            };
            print_line(&format!(
                "{}, {}: {verdict}",
                client.title,
                scope.describe()
            ));
            print_list("Broken", &findings.broken);
            print_list(
                "Tried with a made-up secret, and working",
                &findings.working,
            );
            print_list("Warnings", &findings.warnings);
            print_list("Not covered", client.not_covered);
            print_line("");
        }
    }
    Ok(is_well)
}

/// An install counts even if its entries have since been lost from the settings.
fn is_installed(client: &Client, scope: &Scope, records: &Records) -> Result<bool> {
    let main = &(client.edits)(scope)?[0];
    let text = files::read(&main.file).ok().flatten().unwrap_or_default();
    Ok(records.position(&main.file).is_some() || main.change.is_partly_in(&text))
}

fn examine(client: &Client, scope: &Scope) -> Result<Findings> {
    let flag = scope.project().map_or(" --user", |_| "");
    let remedy = format!("Run `aioson-sandbox install {}{flag}`.", client.name);
    let mut findings = Findings::default();
    for edit in (client.edits)(scope)?.iter().filter(|edit| edit.is_needed) {
        if let Err(fault) = check(edit) {
            let file = edit.file.display();
            findings.broken.push(format!("{file}: {fault}. {remedy}"));
        }
    }
    for note in (client.notes)(scope)? {
        match note {
            Note::Obstacle(cause) => findings.broken.push(format!("{cause}.")),
            Note::Step(step) => findings.warnings.push(step),
        }
    }
    findings.broken.extend(Preferences::check().err());

    let trial = Trial::new()?;
    for probe in (client.probes)(scope, &trial)? {
        let what = probe.what;
        match trial.run(probe) {
            Ok(()) => findings.working.push(what),
            Err(fault) => findings.broken.push(format!("{what}: {fault}. {remedy}")),
        }
    }
    if findings.broken.is_empty() && !program::to_install(client)?.is_empty() {
        let warning = format!("The installed files are not this release's. {remedy}");
        findings.warnings.push(warning);
    }
    findings.warnings.extend(version::warning(client));
    Ok(findings)
}

fn check(edit: &Edit) -> Result<()> {
    let text = files::read(&edit.file)?.ok_or("it is missing")?;
    if edit.change.add_to(&text)? != text {
        return Err("what was installed is missing or has been changed".into());
    }
    Ok(())
}
