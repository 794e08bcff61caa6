//! Everything in the monster, as a tree that can be added to, renamed and rearranged.

use std::collections::HashSet;

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::monster::{Addition, ColliderLayer, Element, Monster, PartShape, PrimitiveShape};

use crate::state::Stage;
use crate::theme::tokens;
use crate::widgets::{self, Row, ValueBox};
use crate::{Command, View, kind_icons};

/// Deep chains stop indenting here, so that their names stay readable.
const DEEPEST: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Section(&'static str),
    Item(Target),
}

struct Line {
    node: Node,
    depth: usize,
    is_branch: bool,
}

#[derive(Default)]
pub struct RigTree {
    shows_parts: bool,
    /// Branches that are not as they start: movesets, materials and animations start closed.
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
        self.toolbar(ui, view, current.and_then(|target| stage.element(target)));

        let old = self.built;
        self.built = Some((stage.revision(), current));
        if old != self.built {
            self.build(stage, current.and_then(|target| stage.element(target)));
        }

        let is_new = self.begins_renaming || old.is_some_and(|(_, selected)| selected != current);
        let reveal = self
            .lines
            .iter()
            .position(|line| is_new && Some(line.node) == current.map(Node::Item));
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
                let button = widgets::toggle_button(ui, icon::SHAPES, "Parts", self.shows_parts);
                if button
                    .on_hover_text("List the body's parts under their joints")
                    .clicked()
                {
                    self.shows_parts = !self.shows_parts;
                    self.built = None;
                }
            });
            for command in [Command::Mirror, Command::Duplicate, Command::Delete] {
                bar.group(|ui| _ = widgets::command_button(ui, view, command, "", false));
            }
        });
    }

    fn is_open(&self, node: Node, stage: &Stage) -> bool {
        let starts_closed = match node {
            Node::Section(title) => matches!(title, "Materials" | "Animations"),
            Node::Item(target) => matches!(stage.element(target), Some(Element::MoveSet(_))),
        };
        starts_closed == self.flipped.contains(&node)
    }

    fn build(&mut self, stage: &Stage, selected: Option<Element>) {
        let monster = stage.filed().unwrap_or(stage.monster());
        let elements = monster.elements();
        let flat = |is_wanted: fn(&Element) -> bool| {
            elements
                .iter()
                .filter(|element| is_wanted(element))
                .map(|&element| (element, usize::from(element.parent().is_some())))
                .collect()
        };
        let sections: [(_, Vec<(Element, usize)>); 5] = [
            (
                "Attacks",
                flat(|element| matches!(element, Element::Attack(_))),
            ),
            (
                "Movesets",
                flat(|element| matches!(element, Element::MoveSet(_) | Element::Step(..))),
            ),
            (
                "Animations",
                flat(|element| matches!(element, Element::Animation(_))),
            ),
            (
                "Materials",
                flat(|element| matches!(element, Element::Material(_))),
            ),
            (
                "Skeleton",
                skeleton(monster, &elements, |element| {
                    self.shows_parts
                        || !matches!(element, Element::Part(_))
                        || Some(element) == selected
                }),
            ),
        ];
        let mut all = vec![(Node::Item(Target::file(stage.file)), 0)];
        for (title, members) in sections {
            all.push((Node::Section(title), 0));
            all.extend(members.into_iter().filter_map(|(element, depth)| {
                Some((Node::Item(stage.target(element)?), depth + 1))
            }));
        }
        self.lines.clear();
        let mut closed_at = None;
        for (index, &(node, depth)) in all.iter().enumerate() {
            if closed_at.is_none_or(|closed| depth <= closed) {
                let is_branch = all.get(index + 1).is_some_and(|next| next.1 > depth);
                closed_at = (is_branch && !self.is_open(node, stage)).then_some(depth);
                self.lines.push(Line {
                    node,
                    depth: depth.min(DEEPEST),
                    is_branch,
                });
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage, index: usize) {
        let Line {
            node,
            depth,
            is_branch,
        } = self.lines[index];
        let row = Row {
            depth: Some(depth),
            open: is_branch.then(|| self.is_open(node, stage)),
            ..Row::default()
        };
        let flips = match node {
            Node::Section(title) => Row {
                text: title,
                label: Some(&format!("{title} branch")),
                ..row
            }
            .show(ui)
            .clicked(),
            Node::Item(target) => match stage.element(target) {
                Some(element) if self.renaming == Some(target) => {
                    return self.rename(ui, view, stage, target, element);
                }
                Some(element) => element_row(ui, view, stage, &self.lines, target, element, row),
                None => {
                    let icon = Some((icon::SKULL, crate::theme::hue::PURPLE));
                    let text = &stage.monster().definition.id;
                    let selected = view.inspected() == Some(target);
                    if (Row {
                        text,
                        icon,
                        selected,
                        label: Some("The whole monster"),
                        ..Row::default()
                    })
                    .show(ui)
                    .clicked()
                    {
                        view.select([target]);
                    }
                    false
                }
            },
        };
        if flips {
            if !self.flipped.remove(&node) {
                self.flipped.insert(node);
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
        let monster = stage.monster();
        if self.begins_renaming {
            self.begins_renaming = false;
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let input = ValueBox {
            label: "New id",
            value: monster.id_of(element).unwrap_or_default(),
            ..ValueBox::default()
        }
        .show(ui, id, ui.available_width());
        if let Some(input) = input {
            let key = format!("{}.id", monster.path_of(element));
            let slot = DraftSlot::Value {
                key,
                label: "Id".to_owned(),
                peers: Vec::new(),
            };
            view.take_input(input, |text| Draft { target, slot, text });
        }
        if !ui.memory(|memory| memory.has_focus(id)) {
            self.renaming = None;
        }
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
        let on_joint = |element: &mut Element| {
            monster.joint_of(*element) == Some(&monster.rig.joints[joint].id)
        };
        lines.extend(
            loose
                .extract_if(.., on_joint)
                .map(|element| (element, depth + 1)),
        );
    }
    let in_cycles: Vec<_> = (0..monster.rig.joints.len())
        .map(Element::Joint)
        .filter(|joint| lines.iter().all(|line| line.0 != *joint))
        .collect();
    lines.extend(
        in_cycles
            .into_iter()
            .chain(loose)
            .map(|element| (element, 0)),
    );
    lines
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
    let worst = view
        .report
        .in_file(stage.file)
        .iter()
        .filter(|finding| finding.problem.item == target.item)
        .map(|finding| finding.problem.rule.severity)
        .min();
    let row = Row {
        text: &title,
        icon: Some(kind_icons::of_element(stage.monster(), element)),
        badge: worst.map(|severity| {
            (
                kind_icons::of_severity(severity),
                tokens(ui).severity(severity),
            )
        }),
        selected: view.selection().contains(&target),
        draggable: true,
        label: Some(&format!("{} {title}", element.kind_label())),
        ..row
    };
    let response = row.show(ui);
    response.dnd_set_drag_payload(target);
    if response
        .dnd_hover_payload::<Target>()
        .is_some_and(|dragged| *dragged != target)
    {
        ui.painter().rect_stroke(
            response.rect.shrink2(egui::vec2(3.0, 0.0)),
            4,
            (1.5, tokens(ui).accent),
            egui::StrokeKind::Inside,
        );
    }
    match (
        response
            .dnd_release_payload::<Target>()
            .and_then(|dragged| stage.element(*dragged)),
        element,
    ) {
        (Some(dragged), _) if dragged == element => {}
        (Some(dragged), Element::Joint(parent)) => view
            .change_monster("Reparent", move |monster| {
                monster.reparent(dragged, parent).map(|()| Some(dragged))
            }),
        (Some(dragged), _) => view.change_monster("Reorder", move |monster| {
            monster.reorder(dragged, element).map(Some)
        }),
        (None, _) => {}
    }
    let is_caret = is_branch && Row::caret_clicked(&response, depth);
    if response.clicked() && !is_caret || response.secondary_clicked() && !row.selected {
        let listed = lines.iter().filter_map(|line| match line.node {
            Node::Item(target) if target.item.is_some() => Some(target),
            Node::Item(_) | Node::Section(_) => None,
        });
        view.click_select_in(ui, target, listed);
    }
    response.context_menu(|ui| {
        ui.menu_button("Add", |ui| add_menu(ui, view, Some(element)));
        widgets::command_items(ui, view, &[Command::Rename, Command::Mirror]);
        widgets::command_items(ui, view, &Command::ON_SELECTION);
    });
    is_caret
}

pub(super) fn add_menu(ui: &mut Ui, view: &mut View<'_>, near: Option<Element>) {
    let mut item = |ui: &mut Ui, name: &str, addition: Addition| {
        let button = ui.button(widgets::sentence(name));
        widgets::name(&button, format!("Add {name}"));
        if button.clicked() {
            view.change_monster(format!("Add {name}"), move |monster| {
                monster.add(&addition, near).map(Some)
            });
        }
    };
    item(ui, "joint", Addition::Joint);
    item(ui, "socket", Addition::Socket);
    ui.menu_button("Collider", |ui| {
        for layer in [
            ColliderLayer::Hurt,
            ColliderLayer::Solid,
            ColliderLayer::Trigger,
        ] {
            for shape in PrimitiveShape::ALL {
                item(
                    ui,
                    &format!("{} {}", layer.name(), shape.name()),
                    Addition::Collider(layer, shape),
                );
            }
        }
    });
    ui.menu_button("Part", |ui| {
        for shape in PartShape::ALL {
            item(ui, shape.name(), Addition::Part(shape));
        }
    });
    item(ui, "material", Addition::Material);
    ui.separator();
    item(ui, "attack", Addition::Attack);
    item(ui, "moveset", Addition::MoveSet);
}
