//! The project's problems: filtered, grouped, and mended singly or by rule.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use egui::{Popup, Response, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::folders;
use ozforge_core::{Files, Rule, Severity, settings};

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
    Group(Group),
    Problem(Arc<Finding>),
}

/// The heading over the problems of one rule or one file.
struct Group {
    title: String,
    /// That of its worst problem.
    rule: &'static Rule,
    count: usize,
    is_fixable: bool,
    is_open: bool,
}

#[derive(Default)]
pub struct Problems {
    /// By severity.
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
        if self.built != Some(view.report.revision()) {
            self.built = Some(view.report.revision());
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
                Line::Group(group) => {
                    let response = group_row(ui, view, group, self.grouping);
                    if flipped.is_none() && response.clicked() {
                        flipped = Some(group.title.clone());
                    }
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
                    if widgets::severity_button(ui, severity, count, !*hidden).clicked() {
                        *hidden = !*hidden;
                    }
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
        self.lines.clear();
        for (title, findings) in self.groups(view) {
            if !title.is_empty() {
                let starts_open = findings.len() <= LARGEST_OPEN_GROUP;
                let is_open = starts_open != self.flipped.contains(&title);
                self.lines.push(Line::Group(Group {
                    title,
                    rule: findings[0].problem.rule,
                    count: findings.len(),
                    is_fixable: findings.iter().any(|it| it.problem.fix.is_some()),
                    is_open,
                }));
                if !is_open {
                    continue;
                }
            }
            self.lines.extend(findings.into_iter().map(Line::Problem));
        }
    }

    /// The problems that pass the filters, under their titles, the worst first. A flat list is one
    /// group with an empty title.
    fn groups(&self, view: &View<'_>) -> Vec<(String, Vec<Arc<Finding>>)> {
        let needle = self.query.to_lowercase();
        let is_found = |finding: &Finding| {
            let problem = &finding.problem;
            let path = short_path(view.files, finding);
            let text = format!("{} {} {path}", problem.rule.name, problem.message);
            text.to_lowercase().contains(&needle)
        };

        let mut groups: BTreeMap<String, Vec<Arc<Finding>>> = BTreeMap::new();
        for finding in view.report.all() {
            let rule = finding.problem.rule;
            let is_shown =
                !self.hidden[rule.severity as usize] && (needle.is_empty() || is_found(finding));
            if !is_shown {
                continue;
            }
            let title = match self.grouping {
                Grouping::Rule => rule.name,
                Grouping::File => short_path(view.files, finding),
                Grouping::None => "",
            };
            groups
                .entry(title.to_owned())
                .or_default()
                .push(finding.clone());
        }

        let mut groups: Vec<_> = groups.into_iter().collect();
        for (_, findings) in &mut groups {
            findings.sort_by_key(|finding| finding.problem.rule.severity);
        }
        groups.sort_by_key(|(_, findings)| findings[0].problem.rule.severity);
        groups
    }
}

fn short_path<'a>(files: &'a Files, finding: &Finding) -> &'a str {
    let document = files.get(finding.file);
    document.map_or("", |it| folders::shortened(it.path().as_str()))
}

fn group_row(ui: &mut Ui, view: &mut View<'_>, group: &Group, grouping: Grouping) -> Response {
    let rule = group.rule;
    let by_rule = grouping == Grouping::Rule;
    let buttons_width = if group.is_fixable { 96.0 } else { 24.0 };
    let row = Row {
        text: &format!("{} ({})", group.title, group.count),
        detail: if by_rule { rule.effect } else { "" },
        icon: Some(kind_icons::severity_badge(ui, rule.severity)),
        depth: Some(0),
        open: Some(group.is_open),
        room: if by_rule { buttons_width } else { 0.0 },
        ..Row::default()
    };

    let response = row.show(ui);
    if by_rule {
        Row::controls(ui, &response, |ui| {
            rule_buttons(ui, view, rule, group.is_fixable)
        });
    }
    response.on_hover_text(rule.effect)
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
        icon: (grouping != Grouping::Rule).then(|| kind_icons::severity_badge(ui, rule.severity)),
        depth: (grouping != Grouping::None).then_some(1),
        room: if problem.fix.is_some() { 24.0 } else { 0.0 },
        ..Row::default()
    };

    let tooltip = format!("{}:{}\n{}", document.path(), finding.line, rule.effect);
    let response = row.show(ui).on_hover_text(tooltip);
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
    let silence = if egui::containers::menu::is_in_menu(ui) {
        widgets::text_button(ui, icon::BELL_SLASH, &label)
    } else {
        widgets::icon_button(ui, icon::BELL_SLASH, &label, false)
    };
    if silence.clicked() {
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
        for rule in silenced {
            if ui.button(format!("Report {rule} again")).clicked() {
                report_again(view, rule.clone());
            }
        }
    });
}

fn report_again(view: &mut View<'_>, rule: String) {
    view.edit(format!("Report {rule}"), move |edit| {
        settings::change(edit, |settings| {
            settings.silenced.retain(|other| *other != rule)
        })
        .map(drop)
    });
}
