//! One row of the outliner: how it looks, and what clicking, dragging and dropping on it do.

use egui::{Color32, DragAndDrop, Rect, Response, StrokeKind, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::Entry;
use ozforge_core::ozone::grouping::Unit;
use ozforge_core::{FileId, ItemId, Severity, Target};

use super::tree::{Node, Subject};
use super::{Listed, Outliner};
use crate::theme::{self, hue, tokens};
use crate::widgets::{self, Row};
use crate::world::locking::Switches;
use crate::world::looks;
use crate::world::organising::{self, GroupRequest, Task};
use crate::{Command, View, kind_icons};

/// The width of the lock and the eye together.
const SWITCHES_WIDTH: f32 = 50.0;
/// A longer comment is cut short in its tooltip.
const MAX_TOOLTIP_BYTES: usize = 2000;

/// What is being dragged, in one revision of a world.
struct Carried {
    revision: u64,
    units: Vec<Unit>,
}

struct Face {
    text: String,
    detail: String,
    /// The accessible label, without the line.
    title: String,
    icon: (&'static str, Color32),
    /// Where in the file it starts.
    offset: usize,
}

impl Outliner {
    fn face(&self, ui: &Ui, listed: Listed<'_>, node: &Node) -> Face {
        match node.subject {
            Subject::Unit(Unit::Item(place)) => {
                let entry = &listed.world.entries()[place];
                let (text, detail) = self.wording.of_item(&entry.item);
                let looks = entry.item.kind().map(looks::of);
                Face {
                    text,
                    detail,
                    title: entry.item.title(),
                    icon: looks.map_or((icon::QUESTION, tokens(ui).faint), |it| {
                        (it.glyph, it.color)
                    }),
                    offset: entry.start,
                }
            }
            Subject::Unit(Unit::Group(group)) => {
                let group = &listed.world.groups()[group];
                let name = group.opening.name();
                let (detail, icon) = match &group.opening.instance {
                    Some(instance) => (
                        format!("prefab {}", instance.prefab),
                        (icon::STAMP, hue::PURPLE),
                    ),
                    None => (
                        widgets::counted(node.places.len(), "item"),
                        (icon::FOLDER_SIMPLE, hue::ORANGE),
                    ),
                };
                Face {
                    title: format!("Group {name}"),
                    text: if name.is_empty() {
                        "Group".to_owned()
                    } else {
                        name.into_owned()
                    },
                    detail,
                    icon,
                    offset: group.first_line.start,
                }
            }
            Subject::Heading(index) => {
                let heading = &self.tree.headings[index];
                let color = if heading.is_banner {
                    tokens(ui).accent
                } else {
                    tokens(ui).muted
                };
                Face {
                    text: heading.title.clone(),
                    detail: String::new(),
                    title: format!("Heading {}", heading.title),
                    icon: (icon::HASH, color),
                    offset: heading.span.start,
                }
            }
        }
    }

    pub(super) fn row(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        listed: Listed<'_>,
        index: usize,
    ) {
        let node = &self.tree.nodes[index];
        let members = &listed.world.entries()[node.places.clone()];
        let face = self.face(ui, listed, node);
        let line = listed.document.lines().line_of(face.offset);
        let is_item = matches!(node.subject, Subject::Unit(Unit::Item(_)));
        let is_tree = !self.tree.headings.is_empty() || !listed.world.groups().is_empty();
        let is_open = !self.folded.contains(&node.key) || !self.query.is_empty();
        let is_selected =
            !members.is_empty() && members.iter().all(|it| listed.selected.contains(&it.id));

        let switches = Switches::of(view, members);
        let row_rect = Rect::from_min_size(
            ui.cursor().min,
            egui::vec2(ui.available_width(), theme::ROW_HEIGHT),
        );
        let is_pointed = ui.rect_contains_pointer(row_rect) && !DragAndDrop::has_any_payload(ui);
        let has_switches = !members.is_empty() && (is_pointed || switches.is_any_on());
        if matches!(node.subject, Subject::Heading(_)) {
            ui.painter()
                .rect_filled(row_rect, 0, tokens(ui).chrome.gamma_multiply(0.6));
        }

        let worst = worst_on_line(view, listed.file, line);
        let response = Row {
            text: &face.text,
            detail: &face.detail,
            trailing: &if has_switches || !is_item {
                String::new()
            } else {
                line.to_string()
            },
            icon: Some(face.icon),
            badge: worst.map(|severity| kind_icons::severity_badge(ui, severity)),
            depth: is_tree.then_some(node.depth),
            open: (!is_item && !members.is_empty()).then_some(is_open),
            selected: is_selected,
            draggable: !members.is_empty(),
            room: if has_switches { SWITCHES_WIDTH } else { 0.0 },
            label: Some(&format!("{}, line {line}", face.title)),
            ..Row::default()
        }
        .show(ui);
        if has_switches {
            Row::controls(ui, &response, |ui| {
                switches.show(ui, view, members, &face.text)
            });
        }

        if !is_item && Row::caret_clicked(&response, node.depth) {
            if !self.folded.remove(&node.key) {
                self.folded.insert(node.key);
            }
        } else if response.double_clicked() && !members.is_empty() {
            view.open(Target::item(listed.file, members[0].id));
            view.select(targets(listed.file, members));
        } else if response.clicked() || (response.secondary_clicked() && !is_selected) {
            self.select(ui, view, listed, node);
        }
        drag_and_drop(ui, view, listed, node, &response, is_selected);
        response.context_menu(|ui| menu(ui, view, listed, node.subject));

        if let Subject::Heading(heading) = node.subject {
            let comment = &listed.document.bytes()[self.tree.headings[heading].span.clone()];
            let comment = &comment[..comment.len().min(MAX_TOOLTIP_BYTES)];
            response.on_hover_text(String::from_utf8_lossy(comment).replace('\r', ""));
        } else if !face.detail.is_empty() {
            response.on_hover_text(face.detail);
        }
    }

    fn select(&self, ui: &Ui, view: &mut View<'_>, listed: Listed<'_>, node: &Node) {
        let entries = listed.world.entries();
        let Subject::Unit(Unit::Item(place)) = node.subject else {
            let ids = entries[node.places.clone()].iter().map(|entry| entry.id);
            return organising::click_all(ui, view, listed.file, ids);
        };
        let items = listed
            .shown
            .iter()
            .filter_map(|&node| match self.tree.nodes[node].subject {
                Subject::Unit(Unit::Item(place)) => {
                    Some(Target::item(listed.file, entries[place].id))
                }
                Subject::Unit(Unit::Group(_)) | Subject::Heading(_) => None,
            });
        view.click_select_in(ui, Target::item(listed.file, entries[place].id), items);
    }
}

fn targets(file: FileId, members: &[Entry]) -> Vec<Target> {
    members
        .iter()
        .map(|entry| Target::item(file, entry.id))
        .collect()
}

fn menu(ui: &mut Ui, view: &mut View<'_>, listed: Listed<'_>, subject: Subject) {
    if let Subject::Unit(Unit::Group(group)) = subject {
        organising::group_menu(ui, view, listed.file, listed.document, group);
        ui.separator();
        widgets::command_items(
            ui,
            view,
            &[Command::Group, Command::Duplicate, Command::Delete],
        );
    } else {
        widgets::command_items(ui, view, &[Command::GoToDefinition]);
        widgets::command_items(ui, view, &Command::ON_NAMES);
        ui.separator();
        widgets::command_items(ui, view, &[Command::Group, Command::LeaveGroup]);
    }
    ui.separator();
    widgets::command_items(ui, view, &[Command::Hide, Command::Isolate, Command::Lock]);
}

/// A drop on a group goes into it, and one on any other row into the group that the row is in.
fn drag_and_drop(
    ui: &Ui,
    view: &mut View<'_>,
    listed: Listed<'_>,
    node: &Node,
    response: &Response,
    is_selected: bool,
) {
    let world = listed.world;
    if response.drag_started() {
        let is_among_others = is_selected && listed.selected.len() > node.places.len();
        let units = match node.subject {
            _ if is_among_others => {
                world.units(&listed.selected.iter().copied().collect::<Vec<ItemId>>())
            }
            Subject::Unit(unit) => vec![unit],
            Subject::Heading(_) => node.places.clone().map(Unit::Item).collect(),
        };
        if !is_selected {
            let members = &world.entries()[node.places.clone()];
            view.select(targets(listed.file, members));
        }
        let revision = listed.document.revision();
        DragAndDrop::set_payload(ui, Carried { revision, units });
    }

    if response.dnd_hover_payload::<Carried>().is_none() {
        return;
    }
    let target = match node.subject {
        Subject::Unit(Unit::Group(group)) => Some(group),
        _ if node.places.is_empty() => None,
        _ => world.parent_of(Unit::Item(node.places.start)),
    };
    let stroke = (1.5, tokens(ui).accent);
    ui.painter().rect_stroke(
        response.rect.shrink(1.0),
        theme::RADIUS,
        stroke,
        StrokeKind::Inside,
    );
    if let Some(carried) = response.dnd_release_payload::<Carried>() {
        request_move(view, listed, &carried, target);
    }
}

/// A drop under the last row takes things out of every group.
pub(super) fn take_drop_outside(ui: &Ui, view: &mut View<'_>, listed: Listed<'_>, area: Rect) {
    let is_dropped =
        ui.input(|input| input.pointer.any_released()) && ui.rect_contains_pointer(area);
    if is_dropped
        && DragAndDrop::has_payload_of_type::<Carried>(ui)
        && let Some(carried) = DragAndDrop::take_payload::<Carried>(ui)
    {
        request_move(view, listed, &carried, None);
    }
}

fn request_move(view: &mut View<'_>, listed: Listed<'_>, carried: &Carried, target: Option<usize>) {
    // A drag that ends where it began is a click that slipped.
    let is_there = |&unit: &Unit| {
        listed.world.parent_of(unit) == target || Some(unit) == target.map(Unit::Group)
    };
    if carried.revision == listed.document.revision() && !carried.units.iter().all(is_there) {
        let task = Task::Move(carried.units.clone(), target);
        GroupRequest::ask(view, listed.file, task);
    }
}

fn worst_on_line(view: &View<'_>, file: FileId, line: usize) -> Option<Severity> {
    let findings = view.report.in_file(file);
    let first = findings.partition_point(|finding| finding.line < line);
    let on_line = findings[first..].iter().take_while(|it| it.line == line);
    on_line.map(|finding| finding.problem.rule.severity).min()
}
