//! The `tictactoe` command.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::process::ExitCode;
use tictactoe::complete::CompleteStateGraph;
use tictactoe::course::{Player, StateGraph};
use tictactoe::players::{self, Dice};
use tictactoe::pruned::PrunedStateGraph;
use tictactoe::tic_tac_toe;

const USAGE: &str = "usage:
  tictactoe N                              the game tree, as the game-tree assignment prints it
  tictactoe N BOARD                        the verdict for a board such as \"{0,0,1,-1}\"
  tictactoe graph N [--pruned] [--dot]     a graph's counts, or the graph for Graphviz
  tictactoe random [N [GAMES]] [--seed S]  random games
  tictactoe play [N] [--seed S]            play X against an O that cannot lose";

fn main() -> ExitCode {
    tic_tac_toe::main_with(run)
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("{word:?} is not a whole number here\n{USAGE}"))
}

fn run(args: &[String], out: &mut impl Write) -> Result<io::Result<()>, String> {
    let mut words: Vec<&str> = args.iter().map(String::as_str).collect();
    let seed = match words
        .iter()
        .position(|&word| word == "--seed")
        .filter(|at| at + 1 < words.len())
    {
        Some(at) => number(words.drain(at..at + 2).next_back().unwrap_or_default())?,
        None => RandomState::new().hash_one(0),
    };
    let mut dice = Dice::new(seed);
    match words[..] {
        ["graph", size, ref flags @ ..]
            if flags
                .iter()
                .all(|flag| ["--pruned", "--dot"].contains(flag)) =>
        {
            let (size, dot) = (number(size)?, flags.contains(&"--dot"));
            if dot && size > 3 {
                return Err(
                    "a graph past 3×3 has millions of nodes, which is too many to draw".into(),
                );
            }
            if flags.contains(&"--pruned") {
                PrunedStateGraph::try_new(size)
                    .map(|graph| describe(&graph, graph.node_count(), dot, out))
            } else {
                CompleteStateGraph::try_new(size)
                    .map(|graph| describe(&graph, graph.node_count(), dot, out))
            }
        }
        ["random", ref rest @ ..] if rest.len() <= 2 => {
            let games: u64 = rest.get(1).map_or(Ok(1), |word| number(word))?;
            let graph =
                CompleteStateGraph::try_new(rest.first().map_or(Ok(3), |word| number(word))?)?;
            Ok((0..games).try_for_each(|_| {
                let boards: Vec<_> = players::random_game(&graph, &mut dice)
                    .into_iter()
                    .map(|node| graph.board(node))
                    .collect();
                boards[1..]
                    .iter()
                    .try_for_each(|board| writeln!(out, "{}", players::draw(board)))?;
                writeln!(out, "{}\n", players::outcome(&boards[boards.len() - 1]))
            }))
        }
        ["play", ref rest @ ..] if rest.len() <= 1 => {
            let graph =
                PrunedStateGraph::try_new(rest.first().map_or(Ok(3), |word| number(word))?)?;
            let start = graph
                .start()
                .ok_or("X always wins on this size, so there is no O that cannot lose")?;
            Ok(players::play(
                &graph,
                start,
                &mut dice,
                io::stdin().lock(),
                out,
            ))
        }
        ["--help" | "-h" | "help"] => Ok(writeln!(out, "{USAGE}")),
        [side, ..] if side.parse::<usize>().is_ok() => tic_tac_toe::run(args, out),
        _ => Err(format!("these arguments mean nothing\n{USAGE}")),
    }
}

fn describe(
    graph: &impl StateGraph,
    nodes: usize,
    dot: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    if dot {
        writeln!(out, "digraph {{\n  node [shape=box, fontname=monospace];")?;
        for node in 0..nodes {
            writeln!(
                out,
                "  {node} [label={:?}];",
                players::draw(&graph.board(node))
            )?;
            graph
                .successors(node)
                .iter()
                .try_for_each(|next| writeln!(out, "  {node} -> {next};"))?;
        }
        return writeln!(out, "}}");
    }
    let edges: usize = (0..nodes).map(|node| graph.successors(node).len()).sum();
    let ends = (0..nodes).filter(|&node| graph.successors(node).is_empty());
    let winners: Vec<Option<Player>> = ends
        .map(|node| players::winner(&graph.board(node)))
        .collect();
    let [x, o, draws] = [Some(Player::X), Some(Player::O), None]
        .map(|who| winners.iter().filter(|&&winner| winner == who).count());
    writeln!(
        out,
        "nodes: {nodes}\nedges: {edges}\nX wins: {x}\nO wins: {o}\ndraws: {draws}"
    )
}
