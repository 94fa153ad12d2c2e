//! Drops steps that do nothing or are never reached, and puts the rest in order.

use crate::{
    expr::Expr,
    program::{Action, Among, At, Program, Step},
};

/// Afterwards only a loop leads to an earlier step. Says whether any step went.
pub(crate) fn tidy(program: &mut Program) -> bool {
    let steps = &mut program.steps;
    let before = steps.len();
    for at in (0..steps.len()).rev() {
        let mut onward: Vec<At> = steps[at].onward().collect();
        onward.iter_mut().for_each(|to| *to = past_passes(steps, *to));
        let mut skipped = onward.iter();
        steps[at].each_onward_mut(|to| *to = *skipped.next().unwrap_or(to));
        let is_idle = match &steps[at].action {
            Action::Repeat(_, body) => *body == at,
            Action::Branch(..) => onward[0] == onward[1],
            Action::Choose(choice) if let Among::Options { options, .. } = &choice.among => {
                onward.iter().all(|to| *to == onward[0]) && options.iter().any(|it| it.allowed == Expr::YES)
            }
            _ => false,
        };
        if is_idle {
            steps[at] = Step { action: Action::Pass, next: onward[onward.len() - 1], ..steps[at] };
        }
    }
    let order = in_order(steps);
    let mut places = vec![0; steps.len()];
    order.iter().enumerate().for_each(|(place, at)| places[*at] = place);
    let take = |at: At| Step { action: std::mem::replace(&mut steps[at].action, Action::Pass), ..steps[at] };
    *steps = order.into_iter().map(take).collect();
    steps.iter_mut().for_each(|step| step.each_onward_mut(|to| *to = places[*to]));
    steps.len() != before
}

/// A loop of nothing becomes one step that leads to itself.
fn past_passes(steps: &mut [Step], mut at: At) -> At {
    for _ in 0..steps.len() {
        if steps[at].action != Action::Pass || steps[at].next == at {
            return at;
        }
        at = steps[at].next;
    }
    steps[at].next = at;
    at
}

/// The reverse of the order in which a depth-first walk leaves them.
fn in_order(steps: &[Step]) -> Vec<At> {
    let mut is_seen = vec![false; steps.len()];
    let mut left = Vec::new();
    let mut path = vec![(0, steps[0].onward())];
    is_seen[0] = true;
    while let Some((at, onward)) = path.last_mut() {
        match onward.rfind(|to| !is_seen[*to]) {
            Some(to) => {
                is_seen[to] = true;
                path.push((to, steps[to].onward()));
            }
            None => {
                left.push(*at);
                path.pop();
            }
        }
    }
    left.reverse();
    left
}
