//! Lists in xlsx and ods, written here from their XML.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::{lists::house_rules, typed::tables_in, *};

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each worksheet's name and the XML of its rows, and then of any merged cells.
fn xlsx(sheets: &[(&str, String)]) -> Vec<u8> {
    let (mut listed, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    let link = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    for (n, (name, rows)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#);
        links += &link(&format!("r{n}"), "worksheet", &format!("worksheets/{n}.xml"));
        let (rows, merges) = rows.split_at(rows.find("<mergeCells").unwrap_or(rows.len()));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData>{merges}</worksheet>");
        parts.push((format!("xl/worksheets/{n}.xml"), sheet));
    }
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0&quot;N&quot;"/>
        <numFmt numFmtId="165" formatCode="General\ &quot;rounds&quot;"/><numFmt numFmtId="166" formatCode="@&quot; ft&quot;"/>
        <numFmt numFmtId="167" formatCode="0 ?/?&quot; hour&quot;"/></numFmts><cellXfs><xf numFmtId="0"/>
        <xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="165"/><xf numFmtId="4"/><xf numFmtId="166"/><xf numFmtId="167"/></cellXfs></styleSheet>"#;
    parts.push(("xl/styles.xml".into(), styles.into()));
    let root = link("r", "officeDocument", "xl/workbook.xml");
    parts.push(("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")));
    parts.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{listed}</sheets></workbook>")));
    parts.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")));
    zipped(&parts)
}

/// Rows are separated by `;` and cells by `,`. They begin at B3.
fn xlsx_rows(table: &str) -> String {
    let row = |(n, row): (u32, &str)| {
        let cell = |(column, text): (char, &str)| match text {
            "#REF!" => format!(r#"<c r="{column}{n}" t="e"><v>{text}</v></c>"#),
            _ if text.starts_with('=') => format!(r#"<c r="{column}{n}"><f>{}</f><v/></c>"#, &text[1..]),
            _ if text.parse::<f64>().is_ok() => format!(r#"<c r="{column}{n}"><v>{text}</v></c>"#),
            _ => format!(r#"<c r="{column}{n}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        format!(r#"<row r="{n}">{}</row>"#, ('B'..).zip(row.split(',')).map(cell).collect::<String>())
    };
    (3..).zip(table.split(';')).map(row).collect()
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="One">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ];
    zipped(&parts.map(|(name, text)| (name.into(), text.into())))
}

fn ods_row(cells: &str, repeats: u32) -> String {
    let cell =
        |text| format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#);
    let cells: String = cells.split_terminator(',').map(cell).collect();
    let padding = r#"<table:table-cell table:number-columns-repeated="16000"/>"#;
    format!(r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}{padding}</table:table-row>"#)
}

#[test]
fn a_workbook_gives_the_same_list_as_csv() {
    let expected = house_rules("Name,Total,Damage\nEmber,3,4L\n");
    assert_eq!(house_rules(xlsx(&[("One", xlsx_rows("Our list;Name,Total,Damage;Ember,3,4L"))])), expected);
    // LibreOffice pads a sheet to its full size with repeats.
    assert_eq!(
        house_rules(ods(&[ods_row("Name,Total,Damage", 1), ods_row("Ember,3,4L", 1), ods_row("", 1_048_000)].concat())),
        expected
    );
}

#[test]
fn each_worksheet_goes_to_its_own_list() {
    let sheets =
        [("Read me", "Hello"), ("Warding", "Spell,Total;Shell,4"), ("Rites", "Name,Difficulty,Complexity;Hex,3,9")];
    let file = xlsx(&sheets.map(|(name, table)| (name, xlsx_rows(table))));
    let plan = import(&mut empty(), &file);
    assert_eq!(plan.summary, "Rituals from file: 1 new. Spells from file: 1 new.");
    assert!(plan.changes[0].starts_with("+ Shell: Warding, Total 4") && plan.notes[0].contains("Read me"));
    let only = Choices { only: Some("rites".into()), ..Choices::default() };
    assert_eq!(import_as(&mut empty(), &file, &only).summary, "Rituals from file: 1 new.");
}

#[test]
fn a_broken_cell_or_file_is_named() {
    let file = xlsx(&[("One", xlsx_rows("Name,Total,Notes;Ember,3,#REF!"))]);
    assert_refused(&file, "row 4: `does` holds the error #REF!");
    assert_refused(&file[..file.len() / 2], "cut short");
    assert_refused(zipped(&[("letter.txt".into(), "Hello".into())]), "not a workbook");
}

#[test]
fn a_small_workbook_cannot_become_a_huge_one() {
    let wide =
        ods_row("a", 1_000_000).replace("office:value-type", r#"table:number-columns-repeated="90" office:value-type"#);
    assert_refused(ods(&wide), "limit of 200 MB");
    assert_refused(ods(&ods_row(&"long ".repeat(2_000), 1_000_000)), "limit of 200 MB");
    let corner = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    assert_refused(xlsx(&[("One", xlsx_rows("Name,Total") + corner)]), "limit of 1000 columns");
}

#[test]
fn a_cell_that_is_merged_down_belongs_to_each_row() {
    let expected = house_rules("Sphere,Name,Total\nWarding,A,4\nWarding,B,5\n,C,1\n");
    let merges = r#"<mergeCells><mergeCell ref="B3:D3"/><mergeCell ref="B5:B6"/></mergeCells>"#;
    let rows = xlsx_rows("Ours;Sphere,Name,Total;Warding,A,4;,B,5;,C,1") + merges;
    assert_eq!(house_rules(xlsx(&[("One", rows)])), expected);
    let [head, a, b, c] = ["Sphere,Name,Total", "Warding,A,4", ",B,5", ",C,1"].map(|row| ods_row(row, 1));
    let a = a.replacen("office:value-type", r#"table:number-rows-spanned="2" office:value-type"#, 1);
    assert_eq!(house_rules(ods(&[head, a, b, c].concat())), expected);
}

#[test]
fn a_formula_with_no_result_is_refused_unless_it_is_a_sum() {
    let cause = "`total` holds a formula with no saved result";
    assert_refused(xlsx(&[("One", xlsx_rows("Name,Total;A,4;B,=C4+1"))]), &format!("row 5: {cause}"));
    let formula = ods_row("B", 1).replacen(
        "</table:table-cell>",
        r#"</table:table-cell><table:table-cell table:formula="of:=1"/>"#,
        1,
    );
    assert_refused(ods(&(ods_row("Name,Total", 1) + &formula)), &format!("row 2: {cause}"));
    let summed = xlsx(&[("One", xlsx_rows("Name,Total;A,4;Total,=SUM(C4:C4)"))]);
    assert_eq!(house_rules(summed), house_rules("Name,Total\nA,4\n"));
}

#[test]
fn a_number_is_read_as_its_format_shows_it() {
    let expected = house_rules("Name,Damage,Notes,Duration,Total\nA,3N,25%,5 rounds,1000\n");
    let mut rows = xlsx_rows("Name,Damage,Notes,Duration,Total;A,3,0.25,5,1000");
    for (style, cell) in (1..).zip(["C4", "D4", "E4", "F4"]) {
        rows = rows.replace(&format!(r#"r="{cell}""#), &format!(r#"r="{cell}" s="{style}""#));
    }
    assert_eq!(house_rules(xlsx(&[("One", rows)])), expected);

    let worded = xlsx_rows("Name,Total,Range;A,1,ten").replace(r#"r="D4""#, r#"r="D4" s="5""#);
    assert_eq!(house_rules(xlsx(&[("One", worded)])), house_rules("Name,Total,Range\nA,1,ten ft\n"));

    let fraction = xlsx_rows("Name,Total,Duration;A,1,0.5").replace(r#"r="D4""#, r#"r="D4" s="6""#);
    assert_refused(xlsx(&[("One", fraction)]), "make that cell text");

    let comment = "<office:annotation><text:p>Too much?</text:p></office:annotation>";
    let cells = [(3.0, "3N"), (0.25, "25%"), (5.0, "5<text:s/>rounds"), (1000.0, "1.000,00")].map(|(value, shown)| {
        format!(r#"<table:table-cell office:value-type="float" office:value="{value}">{comment}<text:p>{shown}</text:p></table:table-cell>"#)
    });
    let row = ods_row("A", 1).replacen("</table:table-cell>", &format!("</table:table-cell>{}", cells.concat()), 1);
    assert_eq!(house_rules(ods(&(ods_row("Name,Damage,Notes,Duration,Total", 1) + &row))), expected);
}

#[test]
fn a_worksheet_may_be_a_roll_table() {
    let sheets = [("Spells", "Name,Total;A,4"), ("Levels", "Level,Cost;1,10;2,30"), ("Mishaps", "d4,Effect;1-3,a;4,b")];
    assert_eq!(tables_in(xlsx(&sheets.map(|(name, table)| (name, xlsx_rows(table))))), ["Mishaps, d4: 1-3 a; 4-4 b"]);
}
