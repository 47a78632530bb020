//! Line charts as SVG pictures.

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

const WIDTH: u32 = 480;
const HEIGHT: u32 = 260;
const COLOURS: [RGBColor; 2] = [RGBColor(0x1F, 0x6F, 0xB2), RGBColor(0xC8, 0x50, 0x1E)];

pub struct Series<'a> {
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
    let (mut picture, rows) = (String::new(), charts.len().div_ceil(columns));
    let size = (WIDTH * columns as u32, HEIGHT * rows as u32);
    let draw = |picture: &mut String| -> Result<(), Box<dyn Error>> {
        let whole = SVGBackend::with_string(picture, size).into_drawing_area();
        whole.fill(&WHITE)?;
        let areas = whole.split_evenly((rows, columns));
        charts.iter().zip(&areas).try_for_each(|(chart, area)| chart.draw(area))?;
        Ok(whole.present()?)
    };
    draw(&mut picture).expect("drawing into a string cannot fail");
    picture
}

/// A range that holds all the values, and is never empty.
fn covering(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(0.0);
    least..values.reduce(f64::max).filter(|&most| most > least).unwrap_or(least + 1.0)
}

impl Chart<'_> {
    fn draw(&self, area: &DrawingArea<SVGBackend, Shift>) -> Result<(), Box<dyn Error>> {
        let is_finite = |(x, y): &(f64, f64)| x.is_finite() && y.is_finite();
        let points = self.series.iter().flat_map(|series| series.points.clone()).filter(is_finite);
        let (across, up) = (points.clone().map(|(x, _)| x), points.map(|(_, y)| y));
        let mut chart = (ChartBuilder::on(area).margin(16).x_label_area_size(36))
            .y_label_area_size(60)
            .build_cartesian_2d(covering(across), covering(up))?;
        chart
            .configure_mesh()
            .x_labels(6)
            .y_labels(6)
            .max_light_lines(0)
            .x_desc(self.along)
            .draw()?;
        for (series, colour) in self.series.iter().zip(COLOURS) {
            let (points, style) = (series.points.iter().copied(), colour.stroke_width(2));
            (chart.draw_series(LineSeries::new(points.filter(is_finite), style))?)
                .label(series.name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], style));
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(SeriesLabelPosition::UpperMiddle)
            .background_style(WHITE.mix(0.8))
            .draw()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_of_no_points_or_of_one_value_is_still_drawn() {
        for points in [vec![], vec![(1.0, 3.0)], vec![(0.0, 3.0), (1.0, f64::NAN), (2.0, 3.0)]] {
            let series = vec![Series { name: "a < b", points }];
            assert!(svg(&[Chart { along: "time", series }], 1).contains("a &lt; b"));
        }
    }
}
