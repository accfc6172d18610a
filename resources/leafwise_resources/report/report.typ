// Sets a Leafwise document. All its text arrives as JSON strings, which Typst never reads as markup.
#let doc = json(bytes(sys.inputs.document))
#let (ink, muted, green, amber) = (rgb("1d2329"), rgb("5b6570"), rgb("1f5c45"), rgb("8a4f00"))
#let scale = if doc.compact { 0.8 } else { 1 }
#let small = 8.5pt
#let padding = 2mm
#let text-width = 210mm - 2 * doc.margin * 1mm

#set document(title: doc.title, author: "Leafwise")
#set text(
  font: ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"),
  size: if doc.compact { 9pt } else { 10pt },
  fill: ink,
  lang: "en",
  region: "gb",
  ligatures: false,
)
#set par(spacing: 1.1em * scale)
#set page(paper: "a4", margin: doc.margin * 1mm, footer: context text(8pt, muted)[
  Leafwise #h(1fr) Page #counter(page).display("1 of 1", both: true)
])
#show heading.where(level: 1): set text(14pt * scale, green)
#show heading.where(level: 2): set text(11pt * scale)
#show heading: set block(above: 20pt * scale * scale, below: 10pt * scale)
#set figure(gap: 6pt, numbering: if doc.compact { none } else { "1" })
#show figure: set block(spacing: 14pt * scale)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(width: 100%, sticky: it.kind == table, align(left, text(small, {
  if it.numbering != none { strong[#it.supplement #context it.counter.display(). ] }
  it.body
})))
#set table(
  inset: (x: padding, y: 1.5mm * scale),
  stroke: (_, y) => (top: if y > 0 { 0.3pt + rgb("c9d1d6") }),
)
#show table: set text(small)
#show table: set par(leading: 0.5em)
#set table.cell(breakable: false)

// Lets a word that is wider than its column, such as a SMILES, break anywhere. An empty box adds no text.
#let fitted(words, width) = {
  if words.match(regex("\S{10}")) == none { return words }
  context words
    .split(" ")
    .map(word => if word.len() > 9 and measure(word).width > width { word.clusters().join(box()) } else { word })
    .join(" ")
}
#let line-of(words) = fitted(words, text-width - 8mm)
#let rule = table.hline(stroke: 0.7pt + green)

#let set-table(it) = {
  let widths = it.widths_mm.map(width => width * 1mm)
  let cells(row) = row.zip(widths).map(((cell, width)) => fitted(cell, width - 2 * padding))
  let body = align(left, table(
    columns: widths,
    align: (x, y) => (if it.numeric.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    fill: (_, y) => if y == 0 { rgb("eef4f1") },
    table.header(rule, ..cells(it.headers).map(strong)),
    ..it.rows.map(cells).flatten(),
    rule,
  ))
  show figure: set block(breakable: not it.short)
  if it.caption == "" { body } else { figure(body, kind: table, caption: line-of(it.caption)) }
}

#let set-form(it) = {
  let label-width = it.label_mm * 1mm
  set table.cell(breakable: true)
  table(
    columns: (label-width, 1fr),
    rule,
    ..it.fields.map(((label, words, open)) => {
      let value = fitted(words, text-width - label-width - 2 * padding)
      (strong(fitted(label, label-width - 2 * padding)), if open { emph(text(amber, value)) } else { value })
    }).flatten(),
    rule,
  )
}

#let set-figure(it) = figure(
  grid(
    columns: it.images.len(),
    align: top,
    ..it.images.map(((svg, width, title)) => image(bytes(svg), format: "svg", width: width * 1mm, alt: title)),
  ),
  kind: image,
  caption: line-of(it.caption),
)

#let set-paragraph(it) = {
  let words = { if it.lead != "" { strong(line-of(it.lead)) + " " }; line-of(it.text) }
  if it.kind == "bullet" { list.item(words) }
  else if it.kind == "note" { par(text(small, muted, words)) }
  else if it.kind == "warning" { block(sticky: it.sticky, par(text(amber, words))) }
  else if it.kind == "reference" { par(hanging-indent: 6mm, text(9pt, words)) }
  else { block(sticky: it.sticky, par(words)) }
}

#block(below: 10pt * scale, text(22pt * scale, green, weight: "bold", line-of(doc.title)))
#par(text(muted, line-of(doc.subtitle)))

#for it in doc.blocks {
  if it.kind == "heading" { heading(level: it.level, line-of(it.text)) }
  else if it.kind == "table" { set-table(it) }
  else if it.kind == "form" { set-form(it) }
  else if it.kind == "figure" { set-figure(it) }
  else { set-paragraph(it) }
}
