//! Each format against the graph that it describes.

use backtrail::InputError;
use backtrail_formats::graph::reader;
use proptest::prelude::*;

use super::{GraphOptions, graph};
use crate::testing::{agreed_solutions, job, seeded};
use crate::{Instance, Method};

fn read(text: &str, format: Option<&str>) -> Result<Instance, InputError> {
    let format = format.map(|name| name.parse().unwrap());
    graph(text, &GraphOptions { format, ..GraphOptions::default() })
}

/// The routes of one edge, as `a-b`, or as `a>b` in a directed graph.
fn edges(text: &str, mut options: GraphOptions) -> String {
    (options.max_length, options.unweighted) = (Some(1), true);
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

const PAW: [&str; 50] = [
    "1-2 (4)\n1-3 (5)\n2-3 (7)\n3-4 (1)\n",
    "1-2 4km\n1-3 5km\n2-3 7km\n3-4 1km\n",
    "1-2 4\n1-3 5\n2-3 7\n3-4 1\n",
    "Roads\n1-2\n1-3\n2–3\n3--4\n",
    "1-2 1-3 2-3 3-4\n",
    "edge,weight\n1-2,4\n1-3,5\n2-3,7\n3-4,1\n",
    "1-2: 4\n1-3: 5\n2-3: 7\n3-4: 1\n",
    "1 -- 2 4\n1 - 3 5\n2<->3 7\n3 -- 4 1\n",
    "1 2 5 1262304000\n1 3 1 1262304060\n2 3 1 1262304061\n3 4 2 1262304120\n",
    "1,2,5,2020-01-01\n1,3,1,2020-01-02\n2,3,1,2020-01-02\n3,4,2,2021-12-31 10:00\n",
    "% sym unweighted\n% 4 4 4\n1 2 1 7\n1 3 1 8\n2 3 1 9\n3 4 1 9\n",
    "p ocr 2 2 4\n1 2\n1 3\n2 3\n3 4\n",
    "c ordered\np ocr 1 3 4 2\n2\n1\n3\n4\n1 2\n1 3\n2 3\n3 4\n",
    "33D32945 STP File, STP Format Version 1.0\nSection Comment\nName \"paw\"\nEnd\nSECTION Graph\nNodes 4\nEdges 4\nE 1 2 1\nE 1 3 2\nE 2 3 1\nE 3 4 1\nEND\nSECTION Terminals\nTerminals 1\nT 1\nEND\nSECTION Tree Decomposition\ns td 1 4 4\nEND\nEOF",
    "Creator \"x\"\ngraph\n[\n# a remark\nnode [ id 7 label \"1\" graphics [ x 1 ] ] node [ id 8 label \"&#50;\" ]\nnode [ id 9 label \"3\" ] node [ id 0 label \"4\" ]\nedge [ source 7 target 8 ] edge [ source 7 target 9 ]\nedge [ source 8 target 9 ] edge [ target 0 source 9 label \"a ] b\" ]\n]",
    "<?xml version=\"1.0\"?>\n<graphml xmlns=\"x\"><key id=\"d0\" for=\"node\" attr.name=\"weight\"/>\n<graph edgedefault=\"undirected\">\n<edge source=\"1\" target=\"2\"/><node id=\"1\"><data key=\"d0\"><a>7</a></data></node>\n<node id=\"&#50;\"/><node id='3'/><node id=\"4\"/>\n<edge source=\"1\" target=\"3\"/><edge source=\"2\" target=\"3\"/><edge source=\"3\" target=\"4\"></edge></graph></graphml>",
    "{\"directed\": false, \"nodes\": [{\"id\": 1}, {\"id\": \"2\", \"at\": [1, 2]}, {\"id\": 3}, {\"id\": 4}],\n\"links\": [{\"source\": 1, \"target\": \"2\"}, {\"source\": 1, \"target\": 3}, {\"source\": \"2\", \"target\": 3}, {\"source\": 3, \"target\": 4}]}",
    "{\n\"nodes\": [{\"id\": 1}, {\"id\": 2}, {\"id\": 3}, {\"id\": 4}],\n\"adjacency\": [[{\"id\": 2}, {\"id\": 3}], [{\"id\": 1}, {\"id\": 3}], [{\"id\": 1}, {\"id\": 2}, {\"id\": 4}], [{\"id\": 3}]]\n}",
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
    "1: 2,3\n2: 3,1\n3: 4,1,2\n4: 3\n",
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
            "New York: Los Angeles, Miami\nMiami: New York, Reno\nReno: Miami\nLos Angeles: New York",
            "Los Angeles-New York Miami-New York Miami-Reno",
        ),
        ("Alien: Covenant,Ann\nUp,Ann\n", "Alien: Covenant-Ann Ann-Up"),
        ("id,from,to\n1,a;b,c\n", "a;b-c"),
        ("id,from,to\n1,Gate # 1,c # new\n", "Gate # 1-c"),
        ("p->next,q\nq,r\n", "p->next-q q-r"),
        ("Ann,Room 1\nBen,Room 1\n", "Ann-Room 1 Ben-Room 1"),
        ("Room 1,Room 2\n", "Room 1-Room 2"),
        ("db:a db:b\n", "db:a-db:b"),
        ("1,1 1,2 3\n1,2 -2,2 5\n", "-2,2-1,2 1,1-1,2"),
        ("1,1-1,2 1,2-2,2 2,2-3,3\n", "1,1-1,2 1,2-2,2 2,2-3,3"),
        ("1,1 -- 1,2\n", "1,1-1,2"),
        ("1,2,-3\n2,3,1e-5\n", "1-2 2-3"),
        ("a-1 a-2\na-2 a-3\n", "a-1-a-2 a-2-a-3"),
        ("Saint-Denis,Paris\nParis,Lyon\n", "Lyon-Paris Paris-Saint-Denis"),
        ("\"a-1\"-\"b c\"\n\"b c\"-d\n", "a-1-b c b c-d"),
        ("\"a-1\" 4\n", "4-a-1"),
        ("New York-Reno\t4\nReno-Miami\t5\n", "Miami-Reno New York-Reno"),
        ("Anna Ben 5 1262304000\nCy Dot 1 1262304060\n", "Anna-Ben Cy-Dot"),
        (
            "{\"nodes\": [{\"id\": [0, 1]}, {\"id\": [1, 1]}], \"edges\": [{\"source\": [0, 1], \"target\": [1,1]}]}",
            "0,1-1,1",
        ),
        (
            "{\"nodes\": [{\"name\": \"a\"}, {\"name\": \"b\"}], \"links\": [{\"source\": 1, \"target\": 0}]}",
            "a-b",
        ),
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
        "1->2 5\n2->3 1\n3->2 1\n",
        "# Directed graph\n1 2\n2 3\n3 2\n",
        "% asym unweighted\n1 2\n2 3\n3 2\n",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] edge [ source 3 target 2 ] ]",
        "<graphml><graph edgedefault='directed'><node id='1'/><node id='2'/><node id='3'/><edge source='1' target='2'/><edge source='2' target='3' directed='false'/></graph></graphml>",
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
        ("A-B B-C\n", "arrows", "3 vertices, 2 edges"),
        ("A-B, B-C\nA-C, C-D\n", "edges", "4 vertices, 2 edges"),
        ("A-B=4\nB-C=2\n", "arrows", "4 vertices, 2 edges"),
        ("A,B 4\nB,C 2\n", "edges", "4 vertices, 2 edges"),
        ("A B: 4\nB C: 2\n", "edges", "4 vertices, 2 edges"),
        ("A B(4)\nB C(2)\n", "edges", "4 vertices, 2 edges"),
        ("(A,B) 4\n(B,C) 2\n", "edges", "4 vertices, 2 edges"),
        ("user-1 4\nuser-2 4\n", "edges", "3 vertices, 2 edges"),
        ("A-B 4\nA-C 5\n", "arrows", "3 vertices, 2 edges"),
        ("A-B 4\nB-Saint-Denis 4\n", "edges", "3 vertices, 2 edges"),
        ("1,NaN\n2,NaN\n", "edges", "3 vertices, 2 edges"),
        ("id,from,to\n1,a,NULL\n", "csv", "2 vertices, 1 edge"),
        ("1,2.0\n2,3.0\n", "edges", "4 vertices, 2 edges"),
        ("4 5\n1 2\n2 3\n3 4\n", "edges", "5 vertices, 4 edges"),
        ("year,home,away\n2001,1,2\n2002,2,3\n", "edges", "4 vertices, 2 edges"),
        ("% bip unweighted\n1 1\n1 2\n", "edges", "2 vertices, 1 edge"),
        ("p edge 4 4\ne 1 2\ne 2 3\n", "dimacs", "4 vertices, 2 edges"),
        ("Road map\na b\nb c\n", "edges", "5 vertices, 3 edges"),
    ] {
        assert!(
            read(text, None).unwrap_err().to_string().contains(&format!("--format {format}")),
            "{text}"
        );
        let options =
            GraphOptions { format: format.parse().ok(), undirected: true, ..Default::default() };
        assert!(graph(text, &options).unwrap().reading().contains(expected), "{text}");
    }
    let one_sided = read("a: b\nb: a, c\n", None).unwrap_err();
    assert!(one_sided.line() == Some(2) && one_sided.to_string().contains("--directed"));
}

#[test]
fn a_comment_that_may_be_an_edge_is_refused() {
    for text in [
        "from,to,kind\n#a,b,x\nb,c,x\n",
        "go #rust\n#rust c\n",
        "go,%d\n%d,c\n",
        "go -> #rust\n#rust -> c\n",
    ] {
        let error = read(text, None).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains("in quotes"), "{error}");
    }
    for (text, expected) in [
        ("from,to,kind\n\"#a\",b,x\nb,c,x\n", "3 vertices, 2 edges"),
        ("go #rust\n\"#rust\" c\n", "3 vertices, 2 edges"),
        ("from,to,kind\n# a,b,x\nb,c,x\n", "2 vertices, 1 edge"),
        ("#version,1\nfrom,to,kind\n#c,a,x\nb,c,x\n", "2 vertices, 1 edge"),
        ("#nodes #edges\n#1 2\n2 3\n", "2 vertices, 1 edge"),
    ] {
        assert!(read(text, None).unwrap().reading().contains(expected), "{text}");
    }
}

#[test]
fn doubts_get_a_remark() {
    for (text, remark) in [
        (&format!("p edge 2 200\n{}", "e 1 2\n".repeat(100))[..], "counted from both ends"),
        ("# Directed graph\n0 1\n", "line 1: this calls the graph directed"),
        ("Anna,Ben\nanna,Ben\n", "\"Anna\" and \"anna\""),
    ] {
        let remarks = read(text, None).unwrap().remarks();
        assert!(remarks.iter().any(|made| made.contains(remark)), "{text}: {remarks:?}");
    }
    for text in [
        "# Undirected graph\n0 1\n",
        "# not directed\nAnna Ben {}\n",
        "a: b\nb: a\n",
        "# Directed graph\n0 1\n1 0\n",
        "# directed=0\n0 1\n",
        "# bi-directed graph\n0 1\n",
        "# for a force-directed layout\n0 1\n",
        "# Directed graph, symmetrized\n0 1\n",
        "# Films directed by\n0 1\n",
    ] {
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
        ("<gexf version=\"1.2\">\n", "GEXF"),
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
    let steiner = "SECTION Graph\nNodes 2\nEdges 1\n";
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
        ("p twin 2 1 1\n1 2\n", 1, "p KIND n m"),
        ("graph [\nnode [ id 1 ]\nnode [", 3, "cut short"),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", 3, "two nodes"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", 3, "no node has the id \"2\""),
        ("graph [\nnode [ id 1 ] ]\ngraph [ ]", 3, "second graph"),
        ("<graphml>\n<graph>\n<node id='a'/>", 3, "cut short"),
        ("<graphml>\n<graph>\n<hyperedge/></graph></graphml>", 3, "hyperedge"),
        ("{\"nodes\": [{\"id\": 1}],\n\"edges\": [\n{\"source\": 1}]}", 3, "no target"),
        (&format!("{steiner}E 1 2 1\n"), 1, "cut short"),
        (&format!("{steiner}END\n"), 3, "1 edges are announced"),
        (&format!("{steiner}E 1 2 1\nEND\nSECTION Terminals\nTP 1 5\nEND\n"), 7, "prizes"),
        (&format!("{steiner}E 1 2 1\nEND\nSECTION MaximumDegrees\n"), 6, "changes the problem"),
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

/// The least total from `a` to `c`, or the refusal.
fn least(text: &str) -> String {
    let options =
        GraphOptions { from: Some("a".into()), to: Some("c".into()), ..Default::default() };
    let (instance, job) = (graph(text, &options).unwrap(), job(Method::Verify, 1));
    assert!(!instance.has_objective() && !instance.count(&job).unwrap().is_zero(), "{text}");
    let optimum = instance.best(crate::Goal::Best, &job).map(|it| it.exact_optimum().unwrap().1);
    optimum.map_or_else(|error| error.to_string(), |optimum| optimum.to_string())
}

#[test]
fn an_optimum_goes_by_the_weights_that_a_file_has() {
    let xml = "<graphml><key id='k' for='edge' attr.name='weight'><default>4</default></key><graph>\
               <node id='a'/><node id='b'/><node id='c'/><edge source='a' target='b'/>\
               <edge source='b' target='c'><data key='k'> 0.5 </data></edge></graph></graphml>";
    let gml = "graph [ node [ id a ] node [ id c ] edge [ source a target c";
    for (text, expected) in [
        ("a b 1\nb c 1.5\na c 10", "2.5"),
        ("a-b 4\nb-c 5\na-c 17", "9"),
        ("a -> b 4\nb -> c 5", "9"),
        ("a b 5\nb a 3\nb c 1\nb c 2", "4"),
        ("a b {}\nb c {'weight': 2}", "3"),
        ("from,to,km,road\na,b,4,A1\nb,c,5,A2", "9"),
        ("from,to,year\na,b,2001\nb,c,2002", "2"),
        ("from,to,road\na,b,A1\nb,c,A2", "2"),
        ("from;to;km\na;b;1,5\nb;c;2", "3.5"),
        ("from;to;km\na;b;1.200\nb;c;0.5", "1.7"),
        ("a\tb\t1.200\nb\tc\t3.000", "4.2"),
        ("a b 1.200\nb c 9", "10.2"),
        (xml, "4.5"),
        (&format!("{gml} value 3 lanes 2 ] ]"), "3"),
        (&format!("{gml} id 7 year 2001 minutes 3 ] ]"), "3"),
        (&xml.replace("'weight'", "'minutes'"), "4.5"),
        (&format!("{gml} value 3 weight 0.1 ] ]"), "0.1"),
        (
            r#"{"nodes": [{"id": "a"}, {"id": "c"}], "edges": [{"source": "a", "target": "c", "weight": 0.10000000000000000001}]}"#,
            "0.10000000000000000001",
        ),
    ] {
        assert_eq!(least(text), expected, "{text}");
    }
    for (text, cause) in [
        ("from;to;km\na;b;1.200\nb;c;900", "line 2: the mark"),
        ("a\tb\t1.200\nb\tc\t900", "line 1: the mark"),
        ("a;b;1,200\nb;c;900", "line 1: the mark"),
        ("from,to,km,minutes\na,b,4,5\nb,c,5,6", "which column"),
        ("from,to,km\na,b,\"1,200.5\"\nb,c,900", "line 2: the weight"),
        ("from,to,km\na,b,\nb,c,900", "line 2: this edge has no weight"),
        ("from,to,weight\na,b,4\nb,c,", "line 3: this edge has no weight"),
        ("a c 5\nc a 3", "--directed"),
        ("a-b;1.200\nb-c;900", "line 1: the mark"),
        ("a-b 4km\nb-c 900m", "line 1: the weight"),
        ("from,to,way\na,b,1 km\nb,c,900 m", "line 2: the weight"),
        ("a c {'minutes': 3}", "call it weight"),
        (&format!("{gml} value 3 cost 1 ] ]"), "may be the weights"),
    ] {
        let refusal = least(text);
        assert!(refusal.contains(cause) && refusal.contains("--unweighted"), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn a_damaged_file_is_read_or_refused(
        sample in 0..PAW.len(),
        format in 0..26usize,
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
        let formats = ["edges", "counted", "csv", "arrows", "adjacency", "matrix", "dimacs", "mtx", "tsplib", "stp", "gml", "graphml", "json"];
        match read(&text, formats.get(format).copied()) {
            Ok(instance) => prop_assert!(instance.solve(&job(Method::Verify, 1)).is_ok()),
            Err(error) => prop_assert!(error.line() <= Some(backtrail_formats::read::lines(&text).count())),
        }
    }
}
