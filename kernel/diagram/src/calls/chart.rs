//! The depth of the stack over time, as a plotters chart.

use inspect::calls::CallTree;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordu64;
use plotters::prelude::{AreaSeries, ChartBuilder, Color};

use crate::scene::{Anchor, Pen, Rect, Scene, Stroke};
use crate::{Fill, Ink};

const HEIGHT: i32 = 130;
const INFALLIBLE: &str = "the backend has no way to fail";

/// Plotters draws the data and chooses the ticks; the scene letters them, so that they are
/// measured like all other text.
pub(super) fn draw(scene: &mut Scene, calls: &CallTree, width: i32) {
    let steps = calls.steps.start..calls.steps.end.max(calls.steps.start + 1);
    let depths = 0..calls.deepest.max(1) as u64;
    let gutter = Pen::REMARK.width(&depths.end.to_string()) + 8;
    let plot = Rect::new(gutter, 6, width - gutter, HEIGHT);

    let y_axis = RangedCoordu64::from(depths.clone());
    for depth in y_axis.key_points(6) {
        let y = y_axis.map(&depth, (plot.bottom() - 1, plot.y));
        scene.line(&[(plot.x - 3, y), (plot.right(), y)], Stroke::thin(Ink::Rule).dashed());
        scene.text((plot.x - 6, y), Anchor::End, &depth.to_string(), Pen::REMARK);
    }
    let x_axis = RangedCoordu64::from(steps.clone());
    let most_ticks = plot.width / (Pen::REMARK.width(&steps.end.to_string()) + 40);
    for step in x_axis.key_points(most_ticks as usize) {
        let x = x_axis.map(&step, (plot.x, plot.right() - 1));
        scene.line(&[(x, plot.bottom()), (x, plot.bottom() + 4)], Stroke::thin(Ink::Muted));
        scene.text((x, plot.bottom() + 13), Anchor::Middle, &step.to_string(), Pen::REMARK);
    }

    // Each depth holds until the next, so the line goes in stairs.
    let ends = calls.depths.iter().skip(1).map(|&(step, _)| step).chain([steps.end]);
    let stairs = calls
        .depths
        .iter()
        .zip(ends)
        .flat_map(|(&(step, depth), end)| [(step, depth as u64), (end, depth as u64)]);
    scene.chart(plot, |area| {
        let mut chart = ChartBuilder::on(area).build_cartesian_2d(steps, depths).expect(INFALLIBLE);
        let series = AreaSeries::new(stairs, 0, Fill::Local.color().filled());
        chart.draw_series(series.border_style(Ink::Pointer.color())).expect(INFALLIBLE);
    });
}

pub(super) fn sparkline(calls: &CallTree) -> String {
    const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    const COLUMNS: u64 = 60;
    let step_at =
        |column| calls.steps.start + (calls.steps.end - calls.steps.start) * column / COLUMNS;
    let reached = |step| calls.depths.partition_point(|&(at, _)| at <= step);
    let bar = |column| {
        let during = reached(step_at(column)).saturating_sub(1)..reached(step_at(column + 1));
        let depth = calls.depths[during].iter().map(|&(_, depth)| depth).max().unwrap_or(0);
        BARS[(depth * 8).div_ceil(calls.deepest.max(1))]
    };
    (0..COLUMNS).map(bar).collect()
}
