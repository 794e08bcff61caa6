//! Everything in the monster, as a tree that can be added to, renamed and rearranged.

use std::collections::HashSet;

use egui::{DragAndDrop, Id, Key, Response, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::monster::{Element, Monster, Piece};

use super::add_menu::add_menu;
use super::dropping;
use crate::state::Stage;
use crate::theme::{hue, tokens};
use crate::widgets::{self, Row, ValueBox};
use crate::{Command, View, kind_icons};

/// Deep chains stop indenting here, so that their names stay readable.
const MAX_INDENT: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Section(&'static str),
    Item(Target),
}

#[derive(Clone, Copy)]
struct Line {
    node: Node,
    depth: usize,
    is_branch: bool,
}

impl Line {
    fn element_target(&self) -> Option<Target> {
        match self.node {
            Node::Item(target) if target.item.is_some() => Some(target),
            Node::Item(_) | Node::Section(_) => None,
        }
    }
}

#[derive(Default)]
pub struct RigTree {
    shows_parts: bool,
    /// What is being searched for, while the search box is out.
    query: Option<String>,
    /// The search box has yet to be given the focus.
    begins_search: bool,
    /// Branches that are not as they start: movesets, materials, animations and cues start closed.
    flipped: HashSet<Node>,
    lines: Vec<Line>,
    /// The revision and the selection that `lines` was made for.
    built: Option<(u64, Option<Target>)>,
    renaming: Option<Target>,
    /// The box for the new id has yet to be shown and given the focus.
    begins_renaming: bool,
}

impl RigTree {
    pub fn begin_renaming(&mut self, view: &View<'_>) {
        let Some(stage) = view.stage() else { return };
        let has_id = |&target: &Target| {
            let element = stage.element(target);
            element.is_some_and(|element| stage.monster().id_of(element).is_some())
        };
        self.renaming = view.selection().last().copied().filter(has_id);
        self.begins_renaming = self.renaming.is_some();
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        let current = view.selection().last().copied();
        let selected = current.and_then(|target| stage.element(target));
        self.toolbar(ui, view, selected);
        let old_query = self.query.clone();
        let selects_found = self.search(ui);

        let has_new_selection = self.built.is_some_and(|(_, old)| old != current);
        if self.begins_renaming && matches!(selected, Some(Element::Cue(_))) {
            self.flipped.insert(Node::Section("Cues"));
            self.built = None;
        }
        let now = Some((stage.revision(), current));
        if self.built != now {
            self.built = now;
            self.build(stage, selected);
        }

        if selects_found {
            view.select(self.lines.iter().filter_map(Line::element_target));
        }

        let reveal = match current.map(Node::Item) {
            Some(node) if self.begins_renaming || has_new_selection => {
                self.lines.iter().position(|line| line.node == node)
            }
            _ => (self.is_searching() && self.query != old_query).then_some(0),
        };
        widgets::rows(ui, "rig", self.lines.len(), reveal, |ui, index| {
            self.row(ui, view, stage, index)
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>, near: Option<Element>) {
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                let button = widgets::toggle_button(ui, icon::PLUS, "Add", false);
                widgets::name(&button, "Add to the monster");
                egui::Popup::menu(&button).show(|ui| add_menu(ui, view, near));
            });
            bar.group(|ui| {
                let is_out = self.query.is_some();
                if widgets::icon_button(ui, icon::MAGNIFYING_GLASS, "Search the rig", is_out)
                    .clicked()
                {
                    self.query = (!is_out).then(String::new);
                    self.begins_search = !is_out;
                    self.built = None;
                }
            });
            bar.group(|ui| {
                let button = widgets::icon_button(ui, icon::SHAPES, "Parts", self.shows_parts)
                    .on_hover_text("List the body's parts under their joints");
                if button.clicked() {
                    self.shows_parts = !self.shows_parts;
                    self.built = None;
                }
            });
            for command in [Command::Mirror, Command::Duplicate, Command::Delete] {
                bar.group(|ui| {
                    widgets::command_button(ui, view, command, "", false);
                });
            }
        });
    }

    /// Returns whether Enter asks for all that is found to be selected.
    fn search(&mut self, ui: &mut Ui) -> bool {
        let Some(query) = &mut self.query else {
            return false;
        };
        let hint = "Find by id or kind";
        let field = widgets::strip(ui, |ui| {
            widgets::search_box(ui, query, hint, ui.available_width())
        });
        if self.begins_search {
            self.begins_search = false;
            field.request_focus();
        }
        if field.changed() {
            self.built = None;
        }

        let was_left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        if was_left_by(Key::Escape) {
            self.query = None;
            self.built = None;
        }
        was_left_by(Key::Enter) && self.is_searching()
    }

    fn is_searching(&self) -> bool {
        self.query.as_ref().is_some_and(|it| !it.trim().is_empty())
    }

    /// Whether each word of the query is in the element's kind or title.
    fn is_found(&self, monster: &Monster, element: Element) -> bool {
        let text = format!("{} {}", element.kind_label(), monster.title_of(element)).to_lowercase();
        let query = self.query.as_deref().unwrap_or_default().to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    }

    fn is_open(&self, node: Node, stage: &Stage) -> bool {
        if self.is_searching() {
            return true;
        }
        let starts_closed = match node {
            Node::Section(title) => matches!(title, "Materials" | "Animations" | "Cues"),
            Node::Item(target) => matches!(stage.element(target), Some(Element::MoveSet(_))),
        };
        let is_flipped = self.flipped.contains(&node);
        if starts_closed {
            is_flipped
        } else {
            !is_flipped
        }
    }

    /// Lists the nodes that no closed branch hides.
    fn build(&mut self, stage: &Stage, selected: Option<Element>) {
        let nodes = self.all_nodes(stage, selected);
        self.lines.clear();
        let mut closed_depth = None;
        for (index, &(node, depth)) in nodes.iter().enumerate() {
            if closed_depth.is_some_and(|closed| depth > closed) {
                continue;
            }
            let is_branch = nodes.get(index + 1).is_some_and(|&(_, next)| next > depth);
            let is_closed = is_branch && !self.is_open(node, stage);
            closed_depth = is_closed.then_some(depth);
            self.lines.push(Line {
                node,
                depth: depth.min(MAX_INDENT),
                is_branch,
            });
        }
    }

    /// The tree with every branch open, each node with its depth.
    fn all_nodes(&self, stage: &Stage, selected: Option<Element>) -> Vec<(Node, usize)> {
        let monster = stage.filed().unwrap_or(stage.monster());
        let elements = monster.elements();
        let members = |is_member: fn(&Element) -> bool| -> Vec<(Element, usize)> {
            let depth_of = |element: Element| if element.parent().is_some() { 1 } else { 0 };
            let members = elements.iter().copied().filter(is_member);
            members.map(|it| (it, depth_of(it))).collect()
        };
        let attacks = members(|it| matches!(it, Element::Attack(_)));
        let movesets = members(|it| matches!(it, Element::MoveSet(_) | Element::Step(..)));
        let animations = members(|it| matches!(it, Element::Animation(_)));
        let cues = members(|it| matches!(it, Element::Cue(_)));
        let materials = members(|it| matches!(it, Element::Material(_)));
        let skeleton = skeleton(monster, &elements, |element| {
            self.shows_parts
                || self.is_searching()
                || !matches!(element, Element::Part(_))
                || Some(element) == selected
        });

        let mut nodes = vec![(Node::Item(Target::file(stage.file)), 0)];
        for (title, mut section) in [
            ("Attacks", attacks),
            ("Movesets", movesets),
            ("Animations", animations),
            ("Cues", cues),
            ("Materials", materials),
            ("Skeleton", skeleton),
        ] {
            if self.is_searching() {
                let found = section
                    .into_iter()
                    .filter(|&(it, _)| self.is_found(monster, it));
                section = found.map(|(element, _)| (element, 0)).collect();
                if section.is_empty() {
                    continue;
                }
            }
            if title == "Cues" && section.is_empty() {
                continue;
            }
            nodes.push((Node::Section(title), 0));
            for (element, depth) in section {
                if let Some(target) = stage.target(element) {
                    nodes.push((Node::Item(target), depth + 1));
                }
            }
        }
        nodes
    }

    fn row(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage, index: usize) {
        let line = self.lines[index];
        let row = Row {
            depth: Some(line.depth),
            open: line.is_branch.then(|| self.is_open(line.node, stage)),
            ..Row::default()
        };
        let flips = match line.node {
            Node::Section(title) => {
                let row = Row {
                    text: title,
                    label: Some(&format!("{title} branch")),
                    ..row
                };
                row.show(ui).clicked()
            }
            Node::Item(target) => match stage.element(target) {
                Some(element) if self.renaming == Some(target) => {
                    return self.rename(ui, view, stage, target, element);
                }
                Some(element) => element_row(ui, view, stage, &self.lines, target, element, row),
                None => return monster_row(ui, view, stage, target),
            },
        };

        if flips {
            if self.flipped.contains(&line.node) {
                self.flipped.remove(&line.node);
            } else {
                self.flipped.insert(line.node);
            }
            self.built = None;
            ui.request_repaint();
        }
    }

    fn rename(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        stage: &Stage,
        target: Target,
        element: Element,
    ) {
        let id = Id::new(("rename", target));
        if self.begins_renaming {
            self.begins_renaming = false;
            ui.memory_mut(|memory| memory.request_focus(id));
        }

        id_box(ui, view, stage, id, target, element);
        if !ui.memory(|memory| memory.has_focus(id)) {
            self.renaming = None;
        }
    }
}

/// The box in which an element's new id is typed.
pub(super) fn id_box(
    ui: &mut Ui,
    view: &mut View<'_>,
    stage: &Stage,
    id: Id,
    target: Target,
    element: Element,
) {
    let monster = stage.monster();
    let value_box = ValueBox {
        label: "New id",
        value: monster.id_of(element).unwrap_or_default(),
        ..ValueBox::default()
    };
    if let Some(input) = value_box.show(ui, id, ui.available_width()) {
        let key = format!("{}.id", monster.path_of(element));
        let slot = DraftSlot::Value {
            key,
            label: "Id".to_owned(),
            peers: Vec::new(),
        };
        view.take_input(input, |text| Draft { target, slot, text });
    }
}

/// Each joint, then what hangs on it, then its children. What has lost its joint comes last.
fn skeleton(
    monster: &Monster,
    elements: &[Element],
    is_listed: impl Fn(Element) -> bool,
) -> Vec<(Element, usize)> {
    let is_attached = |element: &Element| {
        matches!(
            element,
            Element::Socket(_) | Element::Collider(_) | Element::Part(_)
        )
    };
    let mut loose: Vec<Element> = elements
        .iter()
        .copied()
        .filter(is_attached)
        .filter(|&element| is_listed(element))
        .collect();

    let mut lines = Vec::new();
    for (joint, depth) in monster.rig.hierarchy() {
        lines.push((Element::Joint(joint), depth));
        let id = &monster.rig.joints[joint].id;
        for element in loose.extract_if(.., |it| monster.joint_of(*it) == Some(id)) {
            lines.push((element, depth + 1));
        }
    }

    // The hierarchy leaves out joints whose parents go round in a cycle.
    for joint in (0..monster.rig.joints.len()).map(Element::Joint) {
        if lines.iter().all(|&(listed, _)| listed != joint) {
            lines.push((joint, 0));
        }
    }
    lines.extend(loose.into_iter().map(|element| (element, 0)));
    lines
}

fn monster_row(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, target: Target) {
    let row = Row {
        text: &stage.monster().definition.id,
        icon: Some((icon::SKULL, hue::PURPLE)),
        selected: view.inspected() == Some(target),
        label: Some("The whole monster"),
        ..Row::default()
    };
    if row.show(ui).clicked() {
        view.select([target]);
    }
}

/// Returns whether its caret was clicked.
fn element_row(
    ui: &mut Ui,
    view: &mut View<'_>,
    stage: &Stage,
    lines: &[Line],
    target: Target,
    element: Element,
    row: Row<'_>,
) -> bool {
    let title = stage.monster().title_of(element);
    let depth = row.depth.unwrap_or(0);
    let is_branch = row.open.is_some();
    let findings = view.report.in_file(stage.file).iter();
    let worst = findings
        .filter(|finding| finding.problem.item == target.item)
        .map(|finding| finding.problem.rule.severity)
        .min();
    let row = Row {
        text: &title,
        icon: Some(kind_icons::of_element(stage.monster(), element)),
        badge: worst.map(|it| (kind_icons::of_severity(it), tokens(ui).severity(it))),
        selected: view.selection().contains(&target),
        draggable: true,
        label: Some(&format!("{} {title}", element.kind_label())),
        ..row
    };
    let response = row.show(ui);
    super::attaching::take_drop(ui, view, stage, &response, element);
    drag_and_drop(ui, view, stage, &response, target, element);

    let is_caret = is_branch && Row::caret_clicked(&response, depth);
    if (response.clicked() && !is_caret) || (response.secondary_clicked() && !row.selected) {
        let listed = lines.iter().filter_map(Line::element_target);
        view.click_select_in(ui, target, listed);
    }
    response.context_menu(|ui| {
        ui.menu_button("Add", |ui| add_menu(ui, view, Some(element)));
        widgets::command_items(ui, view, &[Command::Rename, Command::Mirror]);
        widgets::command_items(ui, view, &Command::ON_SELECTION);
    });
    is_caret
}

/// Takes another row, or a piece from the shelf.
fn drag_and_drop(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage,
    response: &Response,
    target: Target,
    element: Element,
) {
    response.dnd_set_drag_payload(target);
    let row = response.dnd_hover_payload::<Target>();
    let dragged = row
        .filter(|it| **it != target)
        .and_then(|it| stage.element(*it));
    let piece = response.dnd_hover_payload::<Piece>();
    let piece = piece.and_then(|piece| Some((*piece, dropping::site_of(stage, element)?)));
    if dragged.is_none() && piece.is_none() {
        return;
    }

    let rect = response.rect.shrink2(vec2(3.0, 0.0));
    let stroke = (1.5, tokens(ui).accent);
    ui.painter()
        .rect_stroke(rect, 4, stroke, StrokeKind::Inside);
    if !ui.input(|input| input.pointer.any_released()) {
        return;
    }

    DragAndDrop::clear_payload(ui.ctx());
    if let Some(dropped) = dragged {
        dropping::drop_element(view, stage, dropped, element);
    } else if let Some((piece, site)) = piece {
        dropping::attach(view, piece, vec![site]);
    }
}
