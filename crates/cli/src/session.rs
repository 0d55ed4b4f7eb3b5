//! One question put to a batch of instances: what every verb does before, between and after them.

use std::borrow::Cow;
use std::fmt::Display;

use backtrail::Reason;
use backtrail_problems::paths::Decimal;
use backtrail_problems::{Goal, Incumbent, Instance, Job, Printer, Style};
use backtrail_view::{Picture, Scene};
use serde_json::{Value, json};

use crate::failure::{Answer, Failure};
use crate::options::{Options, Verb};
use crate::output::{Output, remark};
use crate::problems::{Batch, Place, Problem};
use crate::progress::{Watcher, best_so_far};
use crate::units::{duration, size};
use crate::{drawing, host};

/// A value of an objective as JSON, with all its digits, which no `Value` can hold.
pub(crate) fn json_of(instance: &Instance, value: &Decimal) -> String {
    instance.levels(value).map_or_else(|| value.to_string(), |levels| json!(levels).to_string())
}

pub(crate) struct Session<'a> {
    pub(crate) options: Options,
    pub(crate) job: Job,
    pub(crate) output: &'a Output,
    /// Whether standard output takes colours.
    pub(crate) colour: bool,
    /// Where the current instance stands in its batch.
    pub(crate) place: Place,
    /// The current instance's optimum as JSON, once it is known.
    optimum: Option<String>,
    /// The objective of the last solution of a ranked listing.
    rank: Option<Decimal>,
    verb: Verb,
    /// Whether the last thing written wants a blank line after it.
    apart: bool,
}

impl<'a> Session<'a> {
    pub(crate) fn start(verb: Verb, options: Options, output: &'a Output) -> Result<Self, Failure> {
        options.check(verb)?;

        let job = options.job();
        let saving = options.checkpoint.is_some() || options.output.is_some();
        host::catch_signals(job.run.stop_handle(), saving);
        Ok(Self {
            job,
            options,
            output,
            colour: host::takes_colour(),
            place: Place::Only,
            optimum: None,
            rank: None,
            verb,
            apart: false,
        })
    }

    pub(crate) fn load(&self, problem: Problem) -> Result<Batch, Failure> {
        host::load_within(&self.job.run, |run| problem.load(run))
            .inspect_err(|failure| self.report_stop(failure, None))
    }

    /// Puts the question to each instance. The answer is yes if every instance's is.
    pub(crate) fn answer(
        &mut self,
        batch: &Batch,
        ask: impl Fn(&mut Self, &Instance) -> Result<Answer, Failure>,
    ) -> Result<Answer, Failure> {
        self.refuse_for_several(batch)?;
        if !matches!(self.verb, Verb::Count | Verb::Estimate)
            && batch.instances.iter().any(Instance::has_probability)
        {
            let verb = self.verb.name();
            return Err(Failure::input(format!("--probability is not for {verb}, only for count")));
        }
        self.options.style = self.options.style.or(batch.style);
        self.output.keep_flushing(&self.job.run);

        if let Some(Ok((Place::Only | Place::Number(_), first))) = batch.entries().next()
            && self.options.stats
        {
            remark(format_args!("input: {}", first.reading()));
        }

        let answers = batch.entries().try_fold(Answer::Yes, |so_far, entry| {
            let (place, instance) = entry?;
            let instance = &*instance;
            (self.place, self.optimum, self.rank) = (place, None, None);
            instance.remarks().iter().for_each(|text| self.remark(text));
            // Its circuit goes with the answer.
            let answer = self.narrow(&instance.unshelved()).and_then(|kept| ask(self, &kept));
            let answer = answer.inspect_err(|failure| {
                let best = self.show_best_so_far(instance, failure);
                self.report_stop(failure, best.map(|best| (instance, best)));
            });
            answer.map(|answer| if answer == Answer::No { answer } else { so_far })
        });
        if self.options.stats && !matches!(answers, Err(Failure::Input(_))) {
            self.output.flush()?;
            self.report_statistics();
        }
        answers
    }

    /// Shows progress until the result is dropped, if there is a terminal free for it.
    pub(crate) fn watch(&self) -> Option<Watcher> {
        let brief = matches!(self.place, Place::Number(_));
        (!brief && host::shows_progress(self.verb == Verb::List))
            .then(|| Watcher::start(&self.job.run))
    }

    pub(crate) fn printer<'i>(&self, instance: &'i Instance) -> Result<Printer<'i>, Failure> {
        Ok(instance.printer(self.options.style, self.colour)?)
    }

    /// Writes a solution, in the printer's style or as JSON.
    #[inline]
    pub(crate) fn show(
        &mut self,
        instance: &Instance,
        printer: &mut Printer,
        solution: &[i64],
    ) -> Result<(), Failure> {
        if self.options.json {
            return self.output.line(json!({ "solution": instance.data(solution) }));
        }
        self.output.append(|bytes| {
            if self.apart {
                bytes.push(b'\n');
            }
            self.apart = printer.print(solution, bytes);
        })
    }

    /// The same with its objective, which in text is a remark wherever it changes.
    pub(crate) fn show_ranked(
        &mut self,
        instance: &Instance,
        printer: &mut Printer,
        solution: &[i64],
        value: &Decimal,
    ) -> Result<(), Failure> {
        if self.options.json {
            let (data, value) = (instance.data(solution), json_of(instance, value));
            return self.output.line(format_args!(r#"{{"solution":{data},"objective":{value}}}"#));
        } else if self.rank.as_ref() != Some(value) {
            self.output.flush()?;
            self.remark(&format!("objective: {}", instance.value_text(value)));
            self.rank = Some(value.clone());
        }
        self.show(instance, printer, solution)
    }

    /// Writes a line among solutions.
    pub(crate) fn say(&mut self, text: impl Display) -> Result<(), Failure> {
        let gap = if std::mem::take(&mut self.apart) { "\n" } else { "" };
        self.output.line(format_args!("{gap}{text}"))
    }

    /// Writes one line of an answer, in the form that was asked for.
    pub(crate) fn entry(&mut self, json: impl Display, text: impl Display) -> Result<(), Failure> {
        if self.options.json { self.output.line(json) } else { self.say(text) }
    }

    /// Draws a scene into the file that was asked for, and a board on a terminal that takes colours.
    pub(crate) fn illustrate(
        &mut self,
        instance: &Instance,
        scene: impl FnOnce() -> Scene,
    ) -> Result<(), Failure> {
        let is_shown = self.colour && !self.options.json;
        if !is_shown && self.options.output.is_none() {
            return Ok(());
        }
        let scene = scene();
        if let Some(path) = &self.options.output {
            drawing::save(path, scene.svg(&instance.title()).as_bytes())?;
        }
        let picture = Picture::framed(&scene).coloured().to_string();
        if is_shown { self.output.append(|bytes| bytes.extend(picture.bytes())) } else { Ok(()) }
    }

    /// Writes an instance's one-line answer, after its size if it is one of a range.
    pub(crate) fn result(&mut self, text: impl Display) -> Result<(), Failure> {
        match self.place {
            Place::Size(size) => self.say(format_args!("{size} {text}")),
            _ => self.say(text),
        }
    }

    /// Starts an instance's answer of several lines, with its title if it is one of a batch.
    pub(crate) fn heading(&mut self, instance: &Instance) -> Result<(), Failure> {
        match self.place {
            _ if self.options.json => Ok(()),
            Place::Only => Ok(()),
            Place::Size(_) => self.say(format_args!("{}:", instance.title())),
            Place::Number(number) => self.say(format_args!("instance {number}:")),
        }
    }

    pub(crate) fn is_drawing(&self) -> bool {
        self.options.style != Some(Style::Line)
    }

    /// With `--json`, ends an instance with its summary line.
    pub(crate) fn summary(
        &self,
        status: &str,
        fields: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Result<(), Failure> {
        let optimum = self.optimum.as_ref().map(|optimum| ("optimum", optimum.clone()));
        self.summary_with(status, fields, optimum.as_slice())
    }

    /// The same, ending with `numbers`. They are written out in full, which no `Value` can do.
    fn summary_with(
        &self,
        status: &str,
        fields: impl IntoIterator<Item = (&'static str, Value)>,
        numbers: &[(&str, String)],
    ) -> Result<(), Failure> {
        if !self.options.json {
            return Ok(());
        }
        let place = match self.place {
            Place::Only => None,
            Place::Size(size) => Some(("size", size.into())),
            Place::Number(number) => Some(("instance", number.into())),
        };
        let shard = self.job.shard.map(|shard| ("shard", shard.to_string().into()));
        let all = [("status", status.into())].into_iter().chain(place).chain(shard).chain(fields);
        let numbers = numbers.iter().map(|(name, number)| format!("\"{name}\":{number}"));
        let all: Vec<_> =
            all.map(|(name, value)| format!("\"{name}\":{value}")).chain(numbers).collect();
        self.output.line(format_args!("{{{}}}", all.join(",")))
    }

    /// Writes a remark about the current instance.
    pub(crate) fn remark(&self, text: &str) {
        match self.place {
            Place::Only => remark(text),
            Place::Size(size) => remark(format_args!("size {size}: {text}")),
            Place::Number(number) => remark(format_args!("instance {number}: {text}")),
        }
    }

    fn refuse_for_several(&self, batch: &Batch) -> Result<(), Failure> {
        let singular = [
            (self.options.checkpoint.is_some(), "--checkpoint"),
            (self.options.output.is_some(), "--output"),
            (self.verb == Verb::Trace, "trace"),
            (self.verb == Verb::Unique && self.options.style.is_some(), "unique with --style"),
        ];
        match singular.iter().find(|(used, _)| *used && batch.has_several()) {
            Some((_, what)) => {
                Err(Failure::input(format!("{what} takes one instance, not several")))
            }
            None => Ok(()),
        }
    }

    fn narrow(&mut self, instance: &Instance) -> Result<Instance, Failure> {
        let mut kept = Cow::Borrowed(instance);
        if self.options.distinct {
            kept = Cow::Owned(kept.distinct(&self.job)?);
        }
        if !self.options.hint.is_empty() {
            let hint = instance.decisions_named(&self.options.hint)?;
            kept = Cow::Owned(kept.hinted(hint.into_iter().map(|it| (it, true))));
        }
        self.optimise(&kept)
    }

    fn optimise(&mut self, instance: &Instance) -> Result<Instance, Failure> {
        let is_stated = self.verb == Verb::Solve && instance.has_objective() && !self.options.any;
        let Some(goal) = self.options.goal().or(is_stated.then_some(Goal::Best)) else {
            return Ok(instance.any());
        };
        let watcher = host::shows_progress(false).then(|| Watcher::of_optimum(instance, &self.job));
        let kept = instance.best(goal, &self.job)?;
        drop(watcher);
        if let Some((name, optimum)) = kept.exact_optimum() {
            self.remark(&format!("{name}: {}", kept.value_text(&optimum)));
            self.optimum = Some(json_of(&kept, &optimum));
        }
        Ok(kept)
    }

    /// A stopped optimisation says how far it got, and for `solve` shows that solution.
    fn show_best_so_far(&mut self, instance: &Instance, failure: &Failure) -> Option<Incumbent> {
        let is_open = self.optimum.is_none() || self.verb == Verb::Solve;
        let is_stopped = matches!(failure, Failure::Stopped(_));
        let best = self.job.best_so_far().filter(|_| is_stopped && is_open)?;
        self.optimum = None;
        self.remark(&best_so_far(instance, &best));
        if self.verb == Verb::Solve {
            let mut printer = self.printer(instance).ok()?;
            // A failure to write shows at the last flush.
            let _ = self.show(instance, &mut printer, &best.solution);
            let draw = |path| {
                drawing::check(path).and_then(|()| drawing::write(path, instance, &best.solution))
            };
            if let Some(message) =
                self.options.output.as_deref().and_then(|path| draw(path).err()?.message())
            {
                self.remark(&message);
            }
        }
        Some(best)
    }

    fn report_stop(&self, failure: &Failure, best: Option<(&Instance, Incumbent)>) {
        if let Failure::Stopped(stopped) = failure {
            let reason = match stopped.reason {
                Reason::TimeLimit => "timeout",
                Reason::NodeLimit => "max-nodes",
                Reason::MemoryLimit => "memory",
                _ => "signal",
            };
            if matches!(stopped.reason, Reason::MemoryLimit) {
                let limit = size(self.job.run.memory_limit() as f64);
                self.remark(&format!("this needs more than {limit}; --memory sets the limit"));
            }
            let fields = [("at_least", stopped.partial.to_string()), ("reason", reason.into())];
            let fields = fields.map(|(name, text)| (name, text.into()));
            // A failure to write shows at the last flush.
            let _ = match &best {
                Some((of, Incumbent { exact_value, exact_bound, .. })) => {
                    let bound = exact_bound.as_ref().map_or("null".into(), |it| json_of(of, it));
                    let best = [("best_so_far", json_of(of, exact_value)), ("bound", bound)];
                    self.summary_with("stopped", fields, &best)
                }
                None => self.summary("stopped", fields),
            };
        }
    }

    fn report_statistics(&self) {
        let stats = self.job.run.stats();
        let figures = [
            ("nodes", stats.nodes.to_string()),
            ("refusals", stats.refusals.to_string()),
            ("memory", size(stats.peak_memory as f64)),
            ("time", duration(stats.elapsed.as_secs_f64())),
        ];
        for (name, value) in self.job.take_notes().into_iter().chain(figures) {
            remark(format_args!("{name}: {value}"));
        }
    }
}
