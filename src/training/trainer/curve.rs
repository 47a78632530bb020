//! The loss curve of a run, as an SVG picture.

use super::Losses;

const LEFT: f64 = 80.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 320.0;

pub fn loss_curve(losses: &[Losses]) -> String {
    let values = || losses.iter().flat_map(|epoch| [epoch.training, epoch.held_out]);
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
    let x = |epoch: usize| LEFT + (RIGHT - LEFT) * epoch as f64 / (losses.len().max(2) - 1) as f64;
    let y = |loss: f64| {
        BOTTOM - (BOTTOM - TOP) * (loss - least) / (most - least).max(f64::MIN_POSITIVE)
    };
    let label = |x: f64, y: f64, colour: &str, text: String| {
        format!(
            "<text x=\"{x:.0}\" y=\"{y:.0}\" fill=\"{colour}\" text-anchor=\"end\">{text}</text>\n"
        )
    };
    let mut svg = String::from(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 640 360\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect width=\"640\" height=\"360\" fill=\"white\"/>\n",
    );
    for loss in (0..5).map(|line| least + (most - least) * f64::from(line) / 4.0) {
        svg += &format!("<path d=\"M{LEFT} {:.1}H{RIGHT}\" stroke=\"#ddd\"/>\n", y(loss));
        svg += &label(LEFT - 8.0, y(loss) + 4.0, "#444", format!("{loss:.5}"));
    }
    svg += &label(LEFT + 40.0, BOTTOM + 24.0, "#444", "epoch 1".to_owned());
    svg += &label(RIGHT, BOTTOM + 24.0, "#444", format!("epoch {}", losses.len()));
    for (name, colour, offset) in [("training", "#1f6fb2", 80.0), ("held out", "#c8501e", 0.0)] {
        let loss =
            |epoch: &Losses| if name == "training" { epoch.training } else { epoch.held_out };
        let points: Vec<_> = losses
            .iter()
            .enumerate()
            .map(|(number, epoch)| format!("{:.1},{:.1}", x(number), y(loss(epoch))))
            .collect();
        svg += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>\n",
            points.join(" ")
        );
        svg += &label(RIGHT - offset, TOP - 14.0, colour, name.to_owned());
    }
    svg + "</svg>\n"
}
