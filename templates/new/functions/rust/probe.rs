pub mod stats;

fn main() {
    let mut numbers = Vec::new();
    fairmark::serve(|operation, request| match operation {
        "reset" => numbers.clear(),
        "add" => numbers.push(request.parse(1)),
        "largest" => request.say(stats::largest(&numbers)),
        _ => fairmark::refuse("unknown operation"),
    });
}
