//! The project's problems: filtered, grouped, and mended singly or by rule.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use egui::{Popup, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::folders;
use ozforge_core::{Files, Rule, Severity, settings};

use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{View, kind_icons};

/// A larger group starts closed, so that one noisy rule does not bury the rest.
const LARGEST_OPEN_GROUP: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Grouping {
    #[default]
    Rule,
    File,
    None,
}

enum Line {
    Group {
        title: String,
        first: Arc<Finding>,
        count: usize,
        fixable: usize,
        is_open: bool,
    },
    Problem(Arc<Finding>),
}

#[derive(Default)]
pub struct Problems {
    hidden: [bool; 3],
    query: String,
    grouping: Grouping,
    /// The groups that have been opened or closed by hand.
    flipped: HashSet<String>,
    lines: Vec<Line>,
    /// The revision that `lines` was made from.
    built: Option<(u64, u64)>,
}

impl Problems {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        self.toolbar(ui, view);
        if self.built.replace(view.report.revision()) != Some(view.report.revision()) {
            self.build(view);
        }
        if self.lines.is_empty() {
            let (title, advice) = if view.report.revision() == (0, 0) {
                (
                    "Not checked yet",
                    "The problems show here once the first check is done.",
                )
            } else if view.report.all().is_empty() {
                ("No problems", "Files are checked as you edit them.")
            } else {
                ("None shown", "The filters above hide them all.")
            };
            return widgets::empty_state(ui, icon::CHECK_CIRCLE, title, advice);
        }
        let mut flipped = None;
        widgets::rows(
            ui,
            "problems",
            self.lines.len(),
            None,
            |ui, index| match &self.lines[index] {
                Line::Problem(finding) => problem_row(ui, view, finding, self.grouping),
                Line::Group {
                    title,
                    first,
                    count,
                    fixable,
                    is_open,
                } => {
                    let rule = first.problem.rule;
                    let by_rule = self.grouping == Grouping::Rule;
                    let row = Row {
                        text: &format!("{title} ({count})"),
                        detail: if by_rule { rule.effect } else { "" },
                        icon: Some(severity_icon(ui, rule.severity)),
                        depth: Some(0),
                        open: Some(*is_open),
                        room: if by_rule {
                            if *fixable > 0 { 96.0 } else { 24.0 }
                        } else {
                            0.0
                        },
                        ..Row::default()
                    };
                    let response = row.show(ui);
                    if by_rule {
                        Row::controls(ui, &response, |ui| {
                            rule_buttons(ui, view, rule, *fixable > 0)
                        });
                    }
                    flipped = flipped.take().or(response
                        .on_hover_text(rule.effect)
                        .clicked()
                        .then(|| title.clone()));
                }
            },
        );
        if let Some(title) = flipped {
            if !self.flipped.remove(&title) {
                self.flipped.insert(title);
            }
            self.built = None;
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let before = (self.hidden, self.grouping);
        let mut is_searched = false;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                for severity in Severity::ALL {
                    let hidden = &mut self.hidden[severity as usize];
                    let count = view.report.count(severity);
                    *hidden ^= widgets::severity_button(ui, severity, count, !*hidden).clicked();
                }
            });
            bar.group(|ui| self.grouping_menu(ui));
            bar.group(|ui| {
                is_searched =
                    widgets::search_box(ui, &mut self.query, "Filter problems", 150.0).changed();
            });
            bar.group(|ui| silenced_menu(ui, view));
        });
        if is_searched || before != (self.hidden, self.grouping) {
            self.built = None;
        }
    }

    fn grouping_menu(&mut self, ui: &mut Ui) {
        let groupings = [
            (Grouping::Rule, "By rule"),
            (Grouping::File, "By file"),
            (Grouping::None, "Flat"),
        ]
        .map(|(grouping, text)| (grouping, text.to_owned()));
        if let Some(grouping) = widgets::menu_choice(ui, "Grouping", self.grouping, groupings, 80.0)
        {
            self.grouping = grouping;
        }
    }

    fn build(&mut self, view: &View<'_>) {
        let needle = self.query.to_lowercase();
        let path = |files: &Files, finding: &Finding| {
            files
                .get(finding.file)
                .map(|document| folders::shortened(document.path().as_str()).to_owned())
                .unwrap_or_default()
        };
        let is_shown = |finding: &&Arc<Finding>| {
            let problem = &finding.problem;
            !self.hidden[problem.rule.severity as usize]
                && (needle.is_empty()
                    || format!(
                        "{} {} {}",
                        problem.rule.name,
                        problem.message,
                        path(view.files, finding)
                    )
                    .to_lowercase()
                    .contains(&needle))
        };
        let mut groups: BTreeMap<String, Vec<Arc<Finding>>> = BTreeMap::new();
        for finding in view.report.all().iter().filter(is_shown) {
            let title = match self.grouping {
                Grouping::Rule => finding.problem.rule.name.to_owned(),
                Grouping::File => path(view.files, finding),
                Grouping::None => String::new(),
            };
            groups.entry(title).or_default().push(finding.clone());
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        for (_, findings) in &mut groups {
            findings.sort_by_key(|finding| finding.problem.rule.severity);
        }
        groups.sort_by_key(|(_, findings)| findings[0].problem.rule.severity);
        self.lines.clear();
        for (title, findings) in groups {
            let count = findings.len();
            let fixable = findings
                .iter()
                .filter(|finding| finding.problem.fix.is_some())
                .count();
            let is_open =
                title.is_empty() || (count <= LARGEST_OPEN_GROUP) != self.flipped.contains(&title);
            self.lines.extend((!title.is_empty()).then(|| Line::Group {
                title,
                first: findings[0].clone(),
                count,
                fixable,
                is_open,
            }));
            self.lines
                .extend(findings.into_iter().filter(|_| is_open).map(Line::Problem));
        }
    }
}

fn severity_icon(ui: &Ui, severity: Severity) -> (&'static str, egui::Color32) {
    (
        kind_icons::of_severity(severity),
        tokens(ui).severity(severity),
    )
}

fn problem_row(ui: &mut Ui, view: &mut View<'_>, finding: &Finding, grouping: Grouping) {
    let Some(document) = view.files.get(finding.file) else {
        return;
    };
    let problem = &finding.problem;
    let rule = finding.problem.rule;
    let row = Row {
        text: &widgets::sentence(&problem.message),
        detail: if grouping == Grouping::Rule {
            ""
        } else {
            rule.name
        },
        trailing: &format!("{}:{}", document.title(), finding.line),
        icon: (grouping != Grouping::Rule).then(|| severity_icon(ui, rule.severity)),
        depth: (grouping != Grouping::None).then_some(1),
        room: if problem.fix.is_some() { 24.0 } else { 0.0 },
        ..Row::default()
    };
    let response = row.show(ui).on_hover_text(format!(
        "{}:{}\n{}",
        document.path(),
        finding.line,
        rule.effect
    ));
    if let Some(fix) = &problem.fix {
        Row::controls(ui, &response, |ui| {
            if widgets::icon_button(ui, icon::WRENCH, &fix.label, false).clicked() {
                view.fix(finding);
            }
        });
    }
    if response.clicked() {
        view.open_at(finding.target(), problem.span.clone());
    }
    response.context_menu(|ui| rule_buttons(ui, view, rule, problem.fix.is_some()));
}

fn rule_buttons(ui: &mut Ui, view: &mut View<'_>, rule: &'static Rule, is_fixable: bool) {
    let label = format!("Silence {} in this project", rule.name);
    let is_in_menu = egui::containers::menu::is_in_menu(ui);
    if if is_in_menu {
        widgets::text_button(ui, icon::BELL_SLASH, &label)
    } else {
        widgets::icon_button(ui, icon::BELL_SLASH, &label, false)
    }
    .clicked()
    {
        view.edit(label, move |edit| {
            settings::change(edit, |settings| {
                settings.silenced.push(rule.name.to_owned())
            })
            .map(drop)
        });
    }
    if is_fixable {
        let button = widgets::toggle_button(ui, icon::WRENCH, "Fix all", false);
        let label = format!("Fix all {}", rule.name);
        widgets::name(&button, &label);
        if button.clicked() {
            view.change(crate::Change::OfferFixes(Some(rule)));
        }
    }
}

fn silenced_menu(ui: &mut Ui, view: &mut View<'_>) {
    let silenced = &view.files.settings().silenced;
    if silenced.is_empty() {
        return;
    }
    let button = widgets::toggle_button(
        ui,
        icon::BELL_SLASH,
        &format!("{} silenced", silenced.len()),
        false,
    );
    Popup::menu(&button).show(|ui| {
        for rule in silenced
            .iter()
            .filter(|rule| ui.button(format!("Report {rule} again")).clicked())
            .cloned()
            .collect::<Vec<_>>()
        {
            view.edit(format!("Report {rule}"), move |edit| {
                settings::change(edit, |settings| {
                    settings.silenced.retain(|other| *other != rule)
                })
                .map(drop)
            });
        }
    });
}
