//! The project's problems, the most harmful first: filtered, grouped, and mended singly or by rule.

mod focus;
mod silencing;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use egui::{Align2, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::folders;
use ozforge_core::{Files, Harm, Rule, Severity};

use crate::tally::Tally;
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::widgets::{self, Row};
use crate::{View, kind_icons};
use focus::Focus;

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
    /// The heading over so many problems of this harm.
    Harm(Harm, usize),
    Group(Group),
    Problem(Arc<Finding>),
}

/// The heading over the problems of one rule or one file.
struct Group {
    title: String,
    /// That of its most harmful problem.
    rule: &'static Rule,
    tally: Tally,
    is_fixable: bool,
    is_open: bool,
}

#[derive(Default)]
pub struct Problems {
    /// By severity.
    hidden: [bool; 3],
    query: String,
    grouping: Grouping,
    focus: Focus,
    /// The world or the mission that the list is narrowed to.
    place_name: Option<String>,
    /// Of the problems there, whatever the other filters hide.
    tally: Tally,
    /// The groups that have been opened or closed by hand.
    flipped: HashSet<String>,
    lines: Vec<Line>,
    /// The revision that `lines` was made from.
    built: Option<(u64, u64)>,
}

impl Problems {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let focus = self.focus;
        self.focus.follow(view);
        if self.focus != focus && self.focus.is_narrow() {
            self.built = None;
        }
        // Before the toolbar for its counts, and after it for what it changed.
        self.refresh(view);
        self.toolbar(ui, view);
        self.refresh(view);
        if self.lines.is_empty() {
            let (title, advice) = if view.report.revision() == (0, 0) {
                (
                    "Not checked yet",
                    "The problems show here once the first check is done.",
                )
            } else if self.focus.is_narrow() && self.place_name.is_none() {
                (
                    "None chosen",
                    "Open a mission's world, or select a mission.",
                )
            } else if view.report.all().is_empty() {
                ("No problems", "Files are checked as you edit them.")
            } else if self.tally.total() == 0 {
                ("No problems here", "The rest of the project has some.")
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
                Line::Harm(harm, count) => harm_row(ui, *harm, *count),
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
        let before = (self.hidden, self.grouping, self.focus);
        let mut is_searched = false;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                for severity in Severity::ALL {
                    let hidden = &mut self.hidden[severity as usize];
                    let count = self.tally.count(severity);
                    if widgets::severity_button(ui, severity, count, !*hidden).clicked() {
                        *hidden = !*hidden;
                    }
                }
            });
            bar.group(|ui| self.focus.menu(ui));
            bar.group(|ui| self.grouping_menu(ui));
            bar.group(|ui| {
                is_searched =
                    widgets::search_box(ui, &mut self.query, "Filter problems", 130.0).changed();
            });
            bar.group(|ui| silencing::menu(ui, view));
            if let Some(name) = &self.place_name {
                bar.section(|ui| _ = ui.colored_label(tokens(ui).muted, name));
            }
        });
        if is_searched || before != (self.hidden, self.grouping, self.focus) {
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

    fn refresh(&mut self, view: &View<'_>) {
        if self.built == Some(view.report.revision()) {
            return;
        }
        self.built = Some(view.report.revision());

        let scope = self.focus.scope(view);
        let mut findings: Vec<_> = view.report.all().iter().collect();
        if self.focus.is_narrow() {
            findings.retain(|finding| scope.as_ref().is_some_and(|it| it.holds(finding)));
        }
        self.place_name = scope.map(|scope| scope.name);
        self.tally = Tally::of(findings.iter().map(|it| it.problem.rule.severity));
        self.build(self.groups(view, &findings));
    }

    fn build(&mut self, groups: Vec<(String, Vec<Arc<Finding>>)>) {
        let mut unheaded = BTreeMap::new();
        // A file's problems differ in harm, so files get no such headings.
        if self.grouping != Grouping::File {
            for (_, findings) in &groups {
                *unheaded.entry(findings[0].problem.rule.harm).or_default() += findings.len();
            }
        }

        self.lines.clear();
        for (title, findings) in groups {
            let rule = findings[0].problem.rule;
            if let Some(count) = unheaded.remove(&rule.harm) {
                self.lines.push(Line::Harm(rule.harm, count));
            }
            if self.grouping != Grouping::None {
                let starts_open = findings.len() <= LARGEST_OPEN_GROUP;
                let is_open = starts_open != self.flipped.contains(&title);
                self.lines.push(Line::Group(Group {
                    title,
                    rule,
                    tally: Tally::of(findings.iter().map(|it| it.problem.rule.severity)),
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

    /// The problems that pass the filters, under their titles, the most harmful first. A flat list has a
    /// group for each harm.
    fn groups(
        &self,
        view: &View<'_>,
        findings: &[&Arc<Finding>],
    ) -> Vec<(String, Vec<Arc<Finding>>)> {
        let needle = self.query.to_lowercase();
        let is_found = |finding: &Finding| {
            let problem = &finding.problem;
            let path = short_path(view.files, finding);
            let text = format!("{} {} {path}", problem.rule.name, problem.message);
            text.to_lowercase().contains(&needle)
        };

        let mut groups: BTreeMap<String, Vec<Arc<Finding>>> = BTreeMap::new();
        for &finding in findings {
            let rule = finding.problem.rule;
            let is_shown =
                !self.hidden[rule.severity as usize] && (needle.is_empty() || is_found(finding));
            if !is_shown {
                continue;
            }
            let title = match self.grouping {
                Grouping::Rule => rule.name,
                Grouping::File => short_path(view.files, finding),
                Grouping::None => rule.harm.name(),
            };
            groups
                .entry(title.to_owned())
                .or_default()
                .push(finding.clone());
        }

        let mut groups: Vec<_> = groups.into_iter().collect();
        for (_, findings) in &mut groups {
            findings.sort_by_key(|finding| rank(finding));
        }
        groups.sort_by_key(|(_, findings)| rank(&findings[0]));
        groups
    }
}

fn rank(finding: &Finding) -> (Harm, Severity) {
    (finding.problem.rule.harm, finding.problem.rule.severity)
}

fn harm_row(ui: &mut Ui, harm: Harm, count: usize) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let text = format!("{} ({count})", harm.title());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &text));

    let tokens = tokens(ui);
    let color = if harm <= Harm::Breaks {
        tokens.text
    } else {
        tokens.muted
    };
    let painter = ui.painter();
    painter.rect_filled(rect, 0, tokens.chrome.gamma_multiply(0.6));
    let at = rect.left_center() + vec2(8.0, 0.0);
    painter.text(at, Align2::LEFT_CENTER, text, theme::strong(12.0), color);
}

fn short_path<'a>(files: &'a Files, finding: &Finding) -> &'a str {
    let document = files.get(finding.file);
    document.map_or("", |it| folders::shortened(it.path().as_str()))
}

fn group_row(ui: &mut Ui, view: &mut View<'_>, group: &Group, grouping: Grouping) -> Response {
    let rule = group.rule;
    let by_rule = grouping == Grouping::Rule;
    let buttons_width = if group.is_fixable { 96.0 } else { 24.0 };
    let count = if by_rule {
        group.tally.total().to_string()
    } else {
        group.tally.to_string()
    };
    let row = Row {
        text: &format!("{} ({count})", group.title),
        detail: if by_rule { rule.effect } else { "" },
        icon: group
            .tally
            .worst()
            .map(|it| kind_icons::severity_badge(ui, it)),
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
        room: if problem.fix.is_some() { 50.0 } else { 24.0 },
        ..Row::default()
    };

    let tooltip = format!("{}:{}\n{}", document.path(), finding.line, rule.effect);
    let response = row.show(ui).on_hover_text(tooltip);
    Row::controls(ui, &response, |ui| {
        silencing::problem_button(ui, view, finding);
        if let Some(fix) = &problem.fix
            && widgets::icon_button(ui, icon::WRENCH, &widgets::with_quotes(&fix.label), false)
                .clicked()
        {
            view.fix(finding);
        }
    });
    if response.clicked() {
        view.open_at(finding.target(), problem.span.clone());
    }
    response.context_menu(|ui| {
        silencing::problem_button(ui, view, finding);
        rule_buttons(ui, view, rule, problem.fix.is_some());
    });
}

fn rule_buttons(ui: &mut Ui, view: &mut View<'_>, rule: &'static Rule, is_fixable: bool) {
    silencing::rule_button(ui, view, rule);
    if is_fixable {
        let button = widgets::toggle_button(ui, icon::WRENCH, "Fix all", false);
        let label = format!("Fix all {}", rule.name);
        widgets::name(&button, &label);
        if button.clicked() {
            view.change(crate::Change::OfferFixes(Some(rule)));
        }
    }
}
