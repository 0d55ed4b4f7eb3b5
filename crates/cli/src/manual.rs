//! Shell completions and the man page, made from the definition of the command line.

use std::io;

use clap_complete::Shell;
use clap_mangen::Man;

use crate::arguments::{Command, definition};
use crate::failure::{Answer, Failure};
use crate::output::Output;

pub(crate) fn completions(shell: Shell, output: &Output) -> Result<Answer, Failure> {
    output.append(|bytes| clap_complete::generate(shell, &mut definition(), "backtrail", bytes))?;
    Ok(Answer::Yes)
}

pub(crate) fn man_page(output: &Output) -> Result<Answer, Failure> {
    let mut page = Vec::new();
    render(&mut page).map_err(|error| Failure::writing("the man page", &error))?;
    output.append(|bytes| bytes.append(&mut page))?;
    Ok(Answer::Yes)
}

/// One page for everything: the verbs, then each problem's arguments, then the common options.
fn render(page: &mut Vec<u8>) -> io::Result<()> {
    let command = <Command as clap::CommandFactory>::command();
    let whole = Man::new(command.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    page.extend(b".SH SYNOPSIS\n\\fBbacktrail\\fR VERB PROBLEM [arguments] [options]\n");
    let named = |command: &clap::Command| {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        clap::Arg::new(command.get_name().to_owned()).required(true).help(about)
    };
    let verbs = clap::Command::new("backtrail").args(command.get_subcommands().map(named));
    section(verbs, ".SH VERBS", page)?;
    if let Some(question) = command.find_subcommand("count") {
        page.extend(b".SH PROBLEMS\n");
        for problem in question.get_subcommands() {
            let about = problem.get_about().map(ToString::to_string).unwrap_or_default();
            section(problem.clone(), &format!(".SS {}\n{about}", problem.get_name()), page)?;
        }
        section(question.clone(), ".SH OPTIONS", page)?;
    }
    let mut extra = Vec::new();
    whole.render_extra_section(&mut extra)?;
    page.extend(String::from_utf8_lossy(&extra).replace(".SH EXTRA", ".SH NOTES\n.nf").bytes());
    Ok(())
}

/// A command's arguments under a heading of our own.
fn section(command: clap::Command, heading: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let command = command.disable_help_flag(true).mut_args(|option| option.help_heading(None));
    let mut text = Vec::new();
    Man::new(command).render_options_section(&mut text)?;
    page.extend(String::from_utf8_lossy(&text).replacen(".SH OPTIONS", heading, 1).bytes());
    Ok(())
}
