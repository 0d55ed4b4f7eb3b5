//! Each format against the graph that it describes.

use proptest::prelude::*;

use super::{GraphOptions, graph, reader};
use crate::testing::{agreed_solutions, job, seeded};
use crate::{InputError, Instance, Method};

fn read(text: &str, format: Option<&str>) -> Result<Instance, InputError> {
    let format = format.map(|name| name.parse().unwrap());
    graph(text, &GraphOptions { format, ..GraphOptions::default() })
}

/// The routes of one edge, as `a-b`, or as `a>b` in a directed graph.
fn edges(text: &str, mut options: GraphOptions) -> String {
    options.max_length = Some(1);
    let instance = graph(text, &options).unwrap_or_else(|error| panic!("{text}: {error}"));
    let is_directed = instance.reading().ends_with(" directed");
    let written = agreed_solutions(&instance).into_iter().map(|route| {
        let data = instance.data(&route);
        let mut ends = [0, 1].map(|end| data[end].as_str().unwrap());
        if !is_directed {
            ends.sort_unstable();
        }
        ends.join(if is_directed { ">" } else { "-" })
    });
    let mut written: Vec<_> = written.collect();
    written.sort();
    written.join(" ")
}

const PAW: [&str; 32] = [
    "weight,a,b\n5,1,2\n6,1,3\n7,2,3\n8,3,4\n",
    "town;Distance;next\n1;5;2\n1;6;3\n2;7;3\n3;8;4\n",
    "id,source,target\n7,1,2\n8,1,3\n9,2,3\n10,3,4\n",
    ",source,target\n0,1,2\n1,1,3\n2,2,3\n3,3,4\n",
    ",0,1\n0,1,2\n1,1,3\n2,2,3\n3,3,4\n",
    "\tp\tq\tweight\n0\t1\t2\t5\n1\t1\t3\t5\n2\t2\t3\t5\n3\t3\t4\t5\n",
    "id from to\n1 1  2\n2 1 3\n3 2 3\n4 3 4\n",
    "Start,End,Source ID,Target ID\n5,6,1,2\n5,6,1,3\n5,6,2,3\n5,6,3,4\n",
    "Roads\nSource;Target;Type;Label\n1;2;Undirected;\"a;\nb\"\n;;;\n1;3;Undirected\n2;3;Undirected;\n3;4;undirected;c",
    "from,to,weight\n1,2,\n1,3,4\n2,3,n/a\n3,4\n",
    "from;to;weight\n1;2;1,5\n1;3;2\n2;3;2\n3;4;0,5\n",
    "source,target\n1,2\n1,3\nsource,target\n2,3\n3,4\n",
    "4 4\n1 2 7\n1 3 7\n2 3 7\n3 4 7\n",
    "4\n1 2\n1 3\n2 3\n3 4\n",
    "My roads\n(1, 2),\n(1, 3),\n(2, 3),\n(3, 4),\n",
    "edges = [(1, 2), (1, 3),\n  (2, 3), (3, 4)]",
    "[\n['1', '2'],\n['1', '3'],\n['2', '3'],\n['3', '4']\n]",
    "My roads\n1 -- 2;\n1 - 3\n2 <-> 3\n3<->4\n",
    "1: 2,3\n2: 3\n3: 4\n4:\n",
    "My roads\n1: 2 3\n2: [1, 3]\n3 : 1 2 4\n4: 3\n",
    ";1;2;3;4\n1;0;1;1;0\n2;1;0;1;0\n3;1;1;0;1\n4;0;0;1;0\n",
    "1,2,3,4\n0,5,2,0\n5,0,1,0\n2,1,0,9\n0,0,9,0\n",
    "c---\np col 4 4\nn 1 5\ne 1 2\ne 1 3\nc---\ne 2 3 7\ne 3 4\n",
    "p edge 4 4\ne 1 2\ne 2 1\ne 1 3\ne 3 1\ne 2 3\ne 3 2\ne 3 4\ne 4 3\n",
    "c PACE\np tw 4 4\n1 2\n1 3\nc\n2 3\n3 4\n",
    "%%MatrixMarket matrix coordinate pattern symmetric\n% c\n4 4 4\n2 1\n3 1\n3 2\n4 3\n",
    "%%MatrixMarket matrix coordinate real symmetric\n4 4 5\n1 1 2\n2 1 .5\n3 1 -1\n3 2 1e3\n4 3 1\n",
    "%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n1\n0\n0\n1\n0\n0\n1\n0\n",
    "%%MatrixMarket matrix array real skew-symmetric\n4 4\n1\n1\n0\n1\n0\n1\n",
    "NAME : p\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n1 3\n2 3\n3 4\n-1\nEOF\n",
    "TYPE: HCP\nDIMENSION: 4\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2\n3 -1\n3 2 4 -1\n-1\n",
    "Edges: 4\n1 2\n1 3\n2 3\n3 4\n",
];

#[test]
fn every_format_gives_the_same_graph() {
    for text in PAW {
        let saved = format!("\u{feff}\n{text}\n\n").replace('\n', "\r\n");
        for text in [text, &saved] {
            assert_eq!(edges(text, GraphOptions::default()), "1-2 1-3 2-3 3-4", "{text}");
            assert!(
                read(text, None).unwrap().reading().contains(", 4 vertices, 4 edges,"),
                "{text}"
            );
        }
    }
}

#[test]
fn names_are_kept_whole() {
    for (text, expected) in [
        ("(0, 0) (1, 0) {}\n(0, 0) (0, 1) {'weight': 2}\n", "(0, 0)-(0, 1) (0, 0)-(1, 0)"),
        ("(0, 0) (1, 0)\n", "(0, 0)-(1, 0)"),
        ("(0,0)\t(1,0)\n", "(0,0)-(1,0)"),
        (
            "New York: Los Angeles\nMiami: New York, Reno\n",
            "Los Angeles-New York Miami-New York Miami-Reno",
        ),
        ("Alien: Covenant,Ann\nUp,Ann\n", "Alien: Covenant-Ann Ann-Up"),
        ("id,from,to\n1,a;b,c\n", "a;b-c"),
        ("id,from,to\n1,Gate # 1,c # new\n", "Gate # 1-c"),
        ("p->next,q\nq,r\n", "p->next-q q-r"),
        ("db:a db:b\n", "db:a-db:b"),
        ("graph theory {}\n", "graph-theory"),
        ("source,target,weight\nsource,a,1\na,target,2\n", "a-source a-target"),
        ("x,to,from\n1,\"a \"\"b\"\"\",\"c,d\"\n", "a \"b\"-c,d"),
        ("from,to\n\"5\"\" pipe\",b\n", "5\" pipe-b"),
        (",\"5\"\" pipe\",b\n\"5\"\" pipe\",0,1\nb,1,0\n", "5\" pipe-b"),
        ("Zo\u{eb} a\nZoe\u{308} b\n", "Zo\u{eb}-a Zo\u{eb}-b"),
        ("0 1 5\n1 2 3\n0 2 4\n", "0-1 0-2 1-2"),
        ("[[0, 1, 0, 0], [1, 0, 0, 0],\n [0, 0, 0, 1], [0, 0, 1, 0]]", "0-1 2-3"),
        ("Map\n4\n0 1 0 0\n1 0 0 0\n0 0 0 1\n0 0 1 0\n", "0-1 2-3"),
        (",u,v,w\nu,0,1,0\nv,1,0,1\nw,0,1,0\n", "u-v v-w"),
    ] {
        assert_eq!(edges(text, GraphOptions::default()), expected, "{text}");
    }
    let from = Some("Zo\u{eb}".into());
    assert_eq!(
        edges("Zoe\u{308} b\n", GraphOptions { from, ..Default::default() }),
        "Zoe\u{308}-b"
    );
}

#[test]
fn a_format_may_give_the_direction_and_options_override_it() {
    let undirected = GraphOptions { undirected: true, ..GraphOptions::default() };
    for text in [
        "1 -> 2\n3 <- 2\n3->2\n",
        "1 → 2\n2 -- 3\n",
        "Target,Source,Type\n2,1,Directed\n2,3,Undirected\n",
        "p sp 3 3\na 1 2 5\na 2 3 5\na 3 2 5\n",
        ",1,2,3\n1,0,1,0\n2,0,0,1\n3,0,1,0\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 3\n3 2\n",
        "%%MatrixMarket matrix array real general\n3 3\n0\n0\n0\n1\n0\n1\n0\n1\n0\n",
    ] {
        assert_eq!(edges(text, GraphOptions::default()), "1>2 2>3 3>2", "{text}");
        assert_eq!(edges(text, undirected.clone()), "1-2 2-3", "{text}");
    }
    let directed = GraphOptions { directed: true, ..GraphOptions::default() };
    let symmetric = "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n";
    assert_eq!(edges(symmetric, directed.clone()), "1>2 2>1");
    assert_eq!(edges("target,source\na,b\n", directed), "b>a");
}

#[test]
fn what_is_ambiguous_is_refused_until_a_format_settles_it() {
    for (text, readings) in [
        (
            "5 3\n1 2\n2 3\n3 4\n",
            [("edges", "5 vertices, 4 edges"), ("counted", "5 vertices, 3 edges")],
        ),
        ("3 2\na b\nb c\n", [("edges", "5 vertices, 3 edges"), ("counted", "3 vertices, 2 edges")]),
        (
            "0 1 1\n1 0 1\n1 1 0\n",
            [("edges", "2 vertices, 1 edge,"), ("matrix", "3 vertices, 3 edges")],
        ),
        (
            "1 2 3 4\n2 3 4 5\n",
            [("edges", "3 vertices, 2 edges"), ("adjacency", "5 vertices, 6 edges")],
        ),
    ] {
        let error = read(text, None).unwrap_err();
        for (format, expected) in readings {
            assert!(error.line() == Some(1) && error.to_string().contains(format), "{error}");
            assert!(read(text, Some(format)).unwrap().reading().contains(expected), "{text}");
        }
    }
    for (text, format, expected) in [
        ("id,boss,age\n1,2,30\n3,2,40\n", "csv", "3 vertices, 2 edges"),
        ("(0, 0),(0, 1)\n(0, 1),(1, 1)\n", "edges", "3 vertices, 2 edges"),
        ("from to\n1 7 8\n2 8 9\n", "edges", "4 vertices, 2 edges"),
        ("a: b(3), c(4)\nb: c(1)\n", "adjacency", "5 vertices, 3 edges"),
        ("a: b:3, c:4\nb: c:1\n", "adjacency", "5 vertices, 3 edges"),
        ("a: b=3 c=4\nb: c=1\n", "adjacency", "5 vertices, 3 edges"),
        ("a: b[3], c[4]\nb: c[1.5]\n", "adjacency", "5 vertices, 3 edges"),
        ("a: b 3, c 4\nb: c 1, d 2\n", "adjacency", "6 vertices, 4 edges"),
        ("city,x,y\nA,0,0\nB,3,4\n", "edges", "4 vertices, 2 edges"),
        ("Road map\na b\nb c\n", "edges", "5 vertices, 3 edges"),
    ] {
        assert!(
            read(text, None).unwrap_err().to_string().contains(&format!("--format {format}")),
            "{text}"
        );
        assert!(read(text, Some(format)).unwrap().reading().contains(expected), "{text}");
    }
}

#[test]
fn doubts_get_a_remark() {
    for (text, remark) in [
        ("p edge 4 4\ne 1 2\ne 2 3\n", "line 1: 4 edges are announced, but 2 follow"),
        ("# Directed graph\n0 1\n", "line 1: this calls the graph directed"),
        ("Anna,Ben\nanna,Ben\n", "\"Anna\" and \"anna\""),
        ("1,NaN\n2,NaN\n", "\"NaN\" is taken as a vertex"),
        ("1,2.0\n2,3.0\n", "\"2.0\" and \"2\""),
        ("a b 1\nb c 2.5\n", "line 2: ignored the weights, such as \"2.5\""),
        ("a: b\nb: c\n", "--directed"),
        ("4 5\n1 2\n2 3\n3 4\n", "if it gives the graph's size"),
        ("from,to,kind\n#a,b,x\nb,c,x\n", "line 2: skipped as a comment"),
    ] {
        let remarks = read(text, None).unwrap().remarks();
        assert!(remarks.iter().any(|made| made.contains(remark)), "{text}: {remarks:?}");
    }
    for text in ["# Undirected graph\n0 1\n", "# not directed\nAnna Ben {}\n", "a: b\nb: a\n"] {
        assert_eq!(read(text, None).unwrap().remarks(), [""; 0], "{text}");
    }
}

#[test]
fn weights_keep_their_text_and_line() {
    for (text, lines) in [
        ("a b 1.50\n\nb c 2\n", [1, 3]),
        ("a b {'x': 1, 'weight': 1.50}\nb c {'weight': 2}\n", [1, 2]),
        ("# c\nweight,from,to,note\r\n\r\n1.50,a,b,\"x\ny\"\n2,b,c,\n", [4, 6]),
        ("p sp 3 2\na 1 2 1.50\na 2 3 2\n", [2, 3]),
    ] {
        let file = reader::read(text, &Default::default()).unwrap();
        let weights: Vec<_> =
            file.weights.iter().map(|w| (w.edge, file.line_of(w.edge), w.text)).collect();
        assert_eq!(weights, [(0, lines[0], "1.50"), (1, lines[1], "2")], "{text}");
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    for (text, name) in [
        ("/* a */\nstrict digraph \"g\" {\n1 -> 2\n}", "DOT"),
        ("graph\n{\n1 -- 2\n}", "DOT"),
        ("<?xml version=\"1.0\"?>\n<graphml>\n", "GraphML"),
        ("<gexf version=\"1.2\">\n", "GEXF"),
        ("Creator \"x\"\ngraph\n[\nnode [\n", "GML"),
        ("*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "Pajek"),
        ("graph = {\n1: [2],\n}", "JSON or a dictionary"),
        ("{\"nodes\": []}", "JSON"),
    ] {
        let error = read(text, None).unwrap_err().to_string();
        assert!(error.contains(&format!("this is {name}")), "{text}: {error}");
    }
}

#[test]
fn faults_name_their_line() {
    let market = "%%MatrixMarket matrix coordinate pattern general";
    let tsplib = "TYPE : HCP\nDIMENSION : 2\nEDGE_DATA_SECTION";
    for (text, line, cause) in [
        ("id,from,to\n1,a,b\n\n2,,c\n", 4, "nothing in the column \"from\""),
        ("id,from,to\n1,a,b,c\n", 2, "4 fields"),
        ("from,to,note\na,b,\"x\nb,c,y\n", 2, "never closed"),
        ("from,to,type\na,b,Directed\nb,c,road\n", 3, "Directed or Undirected"),
        (",x,y,z\na,0,1,1\nb,1,0,1\nc,1,1,0\n", 1, "which columns"),
        ("Ann Ben Cyd Dot\nBen Cyd\nCyd Dot\n", 1, "--format adjacency"),
        ("a -> b -> c\nc -> d\n", 1, "one arrow"),
        ("1 -> 2\n2 3\n", 1, "two names"),
        ("a->b,c\nb->c,d\n", 1, "two names"),
        ("0 1\n1 {}\n1 0\n", 2, "two names"),
        ("a -> b,c\n", 1, "two names"),
        ("[((0, 0), (0, 1))]", 1, "one list of pairs"),
        ("[(1, 2),\n(2, 3)", 2, "never closed"),
        ("3\n1 2\n7 9\n", 1, "3 vertices are announced"),
        ("3\n1 2\n2 3\n3 4\n", 1, "edges or of vertices"),
        ("# id source target\n1 5 6\n2 6 7\n", 1, "after another field"),
        ("0 1 -1 1\n1 0 1 1\n-1 1 0 1\n1 1 1 0\n", 1, "0 for no edge"),
        ("p cnf 2 1\n1 2 0\n", 1, "no graph"),
        ("p tw 3 2\n1 2\n", 1, "2 edges are announced"),
        ("p sp 2 2\na 1 2 1\ne 1 2\n", 3, "as the first"),
        (&format!("{market}\n2 3 0\n"), 2, "square"),
        (&format!("{market}\n2 2 2\n1 2\n"), 2, "2 entries are announced"),
        (&format!("{market}\n2 2 1\n1 3\n"), 3, "no vertex 3"),
        (&format!("{market}\n9999999999 9999999999 1\n"), 2, "at most"),
        (&format!("{tsplib}\n1 2\n"), 3, "cut short"),
        (&format!("{tsplib}\n1 2 1\n-1\n"), 4, "two vertices"),
        (&format!("{tsplib}\n1 2\n-1\nFIXED_EDGES_SECTION\n1 2\n-1\n"), 6, "fixed edges"),
        ("TYPE : CVRP\nDIMENSION : 2\nNODE_COORD_SECTION\n1 0 0\n2 1 1\n", 1, "ATSP and HCP"),
    ] {
        let error = read(text, None).expect_err(text);
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn a_damaged_file_is_read_or_refused(
        sample in 0..PAW.len(),
        format in 0..18usize,
        edits in proptest::collection::vec((any::<usize>(), 0..4usize, any::<usize>()), 0..5),
    ) {
        let symbols: Vec<_> = "\n\n\r  \t\u{a0}0129-.>→:#%=([{}]),;\"'é".chars().collect();
        let mut text: Vec<_> = PAW[sample].chars().collect();
        for (place, removed, symbol) in edits {
            let place = place % (text.len() + 1);
            let inserted = (symbol % 4 > 0).then(|| symbols[symbol / 4 % symbols.len()]);
            text.splice(place..(place + removed).min(text.len()), inserted);
        }
        let text: String = text.into_iter().collect();
        let formats = ["edges", "counted", "csv", "arrows", "adjacency", "matrix", "dimacs", "mtx", "tsplib"];
        match read(&text, formats.get(format).copied()) {
            Ok(instance) => prop_assert!(instance.solve(&job(Method::Verify, 1)).is_ok()),
            Err(error) => prop_assert!(error.line() <= Some(crate::read::lines(&text).count())),
        }
    }
}
