//! Line charts as SVG pictures.

use std::fmt::Write;

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 240.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 44.0;
const COLOURS: [&str; 2] = ["#1f6fb2", "#c8501e"];
/// Roughly how many round values are marked on an axis.
const TICKS: f64 = 5.0;

pub struct Series<'a> {
    /// The names are the project's own, and hold nothing that needs escaping.
    pub name: &'a str,
    pub points: Vec<(f64, f64)>,
}

/// One or two series on the same axes.
pub struct Chart<'a> {
    pub along: &'static str,
    pub series: Vec<Series<'a>>,
}

/// The charts side by side, in rows of `columns`.
pub fn svg(charts: &[Chart], columns: usize) -> String {
    let (width, height) = (WIDTH * columns as f64, HEIGHT * charts.len().div_ceil(columns) as f64);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n"
    );
    for (number, chart) in charts.iter().enumerate() {
        let (x, y) = (WIDTH * (number % columns) as f64, HEIGHT * (number / columns) as f64);
        let _ = writeln!(svg, "<g transform=\"translate({x} {y})\">\n{}</g>", chart.draw());
    }
    svg + "</svg>\n"
}

/// A range of values that starts and ends on multiples of a round step.
struct Axis {
    step: f64,
    first: f64,
    steps: f64,
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64> + Clone) -> Axis {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.reduce(f64::max).unwrap_or(0.0);
        let rough = if most > least { (most - least) / TICKS } else { 1.0 };
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        let first = (least / step).floor();
        Axis { step, first, steps: ((most / step).ceil() - first).max(1.0) }
    }

    /// Where a value lies on a line between two coordinates.
    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        from + (to - from) * (value / self.step - self.first) / self.steps
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().max(0.0) as usize;
        (0..=self.steps as u32).map(move |tick| {
            let value = (self.first + f64::from(tick)) * self.step;
            (value, format!("{value:.decimals$}"))
        })
    }
}

fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.0}\" y=\"{y:.0}\" fill=\"{colour}\" text-anchor=\"{anchor}\">{text}</text>\n"
    )
}

impl Chart<'_> {
    fn draw(&self) -> String {
        let points = self.series.iter().flat_map(|series| &series.points);
        let across = Axis::covering(points.clone().map(|point| point.0));
        let up = Axis::covering(points.map(|point| point.1));
        let (x, y) = (|x| across.place(x, LEFT, RIGHT), |y| up.place(y, BOTTOM, TOP));
        let mut svg = label((LEFT + RIGHT) / 2.0, BOTTOM + 36.0, "middle", "#444", self.along);
        for (value, text) in up.ticks() {
            let _ = writeln!(svg, "<path d=\"M{LEFT} {:.1}H{RIGHT}\" stroke=\"#ddd\"/>", y(value));
            svg += &label(LEFT - 8.0, y(value) + 4.0, "end", "#444", &text);
        }
        for (value, text) in across.ticks() {
            svg += &label(x(value), BOTTOM + 18.0, "middle", "#444", &text);
        }
        let legends = [(LEFT, "start"), (RIGHT, "end")];
        for ((series, colour), (at, anchor)) in self.series.iter().zip(COLOURS).zip(legends) {
            let corners: Vec<String> = series
                .points
                .iter()
                .map(|point| format!("{:.1},{:.1}", x(point.0), y(point.1)))
                .collect();
            let _ = writeln!(
                svg,
                "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>",
                corners.join(" ")
            );
            svg += &label(at, TOP - 14.0, anchor, colour, series.name);
        }
        svg
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_marks_that_cover_its_values() {
        let marks = |values: &[f64]| -> Vec<String> {
            Axis::covering(values.iter().copied()).ticks().map(|(_, text)| text).collect()
        };
        assert_eq!(marks(&[-12.0, 61.0]), ["-20", "0", "20", "40", "60", "80"]);
        assert_eq!(
            marks(&[0.00441, 0.00462]),
            ["0.00440", "0.00445", "0.00450", "0.00455", "0.00460", "0.00465"]
        );
        assert_eq!(marks(&[3.0]), ["3", "4"]);
    }

    #[test]
    fn a_line_runs_from_corner_to_corner() {
        let series = vec![Series { name: "rise", points: vec![(0.0, 0.0), (10.0, 50.0)] }];
        let picture = svg(&[Chart { along: "time", series }], 1);
        assert!(picture.contains("points=\"70.0,196.0 456.0,40.0\""), "{picture}");
    }
}
