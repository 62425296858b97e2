# A made-to-order furniture retailer: customer orders, designs, workshops, cloth and home deliveries.
things: {order: ^^999999|WEB-9999-999, article: 999.999.99|<Word>-^9 0.4, workshop: <Family> & Daughters|Atelier <Family>|<Word> Joinery 0.7, designer: person 0.7, cloth: <word>-999|^^9/99 0.6, mill: company 0.7, load: trk-%%%%%%|MAN^99999 0.4}
roles: {fallback: workshop}
lists:
  piece: [corner sofa // L-shaped couch, wing chair // high-backed armchair, ottoman // footstool, daybed, dining bench, headboard, rocking chair // rocker]
  room: [loft conversion, hotel lobby, conservatory // sun room, nursery, waiting room, holiday let // rental cottage]
  timber: [ash, smoked oak, beech, walnut, cherry, birch ply]
  weave: [bouclé, cotton velvet, herringbone wool, washed linen, corduroy]
  school: [architecture, boatbuilding, stage design, textile art, cabinetmaking]
  slot: [early morning, late morning, lunchtime, mid-afternoon, after six]
  topic: [The swatch library, Blanket wrapping, The showroom floor plan, Fire labelling, The old-sofa collection service]
  remark: [is popular with trade customers, gets a rethink before the sale, takes longer than it should, was praised in reviews, needs more space]
records:
  sale:
    about: order
    texts:
      - "Thank you for order {order}! Your {piece} for the {room} in {city} is article {article}, covered in {cloth}."
      - "SHOWROOM SLIP\n{piece} / art. {article}\ncover: {cloth}\nfor: {room}, {city}\nour ref {order}"
      - "The {city} client with the {room} has settled on the {piece}, {article}. She looked at {other_cloth} but chose {cloth}. Written up as {order}."
  design:
    about: article
    texts: ["Drawn by {designer}, {article} has a frame of {timber} and is built by {workshop}.", "Article {article}\nFrame: {timber}\nDesign: {designer}\nBuilt at: {workshop}\nGoes well with: {other_article}"]
  bench:
    about: workshop
    texts: ["{workshop} work from a shed in {city} and quote {n} weeks. When they are full, jobs go to {fallback}.", "{workshop} | {city} | lead time {n} wks | overflow: {fallback}"]
  bio:
    about: designer
    texts: ["After ten years in {school}, {designer} opened a studio in {city}.", "Meet the designer: {designer}. Background: {school}. Studio: {city}."]
  swatch:
    about: cloth
    texts: ["Swatch {cloth}: {weave}, woven by {mill}, rub count {amount}.", "{mill} weave the {weave} that we list as {cloth} ({amount} rubs). It is a shade darker than {other_cloth}."]
  weaver:
    about: mill
    texts: ["From: {mill}\nSubject: Terms\n\nOur minimum cut is {n} metres, sent from the looms in {city}.", "Looms in {city}, minimum {n} m a cut: those are the terms at {mill}."]
  dispatch:
    about: order
    texts: ["{date} bay scan: {order} loaded on {load}, {n} cartons", "Manifest {load} takes the {n} cartons of {order}."]
  eta:
    about: load
    revised: true
    texts: ["SMS {date}: the crew on {load} now expect to arrive {slot}.", "Route plan of {date} puts {load} down for {slot}."]
  query: {about: order, times: [0, 1], texts: ["The customer on {order} would like a care leaflet.", "Re {order}: stairs are narrow, bring the tape."]}
filler: ["{topic} {remark}.", "Solid {timber} moves with the seasons.", "Keep {weave} out of direct sun.", "The {city} showroom finds that it {remark}."]
noise: ["An ex-display {piece} is going cheap in {city}.", "Designer talk this {weekday}: furnishing a {room} with {timber}.", "{other_workshop} are closed for their summer break.", "Delivery crews cannot take doors off their hinges."]
questions:
  - {path: [sale], answer: cloth, texts: ["Which fabric was chosen on {order}?", "cover for the {piece}, {room}, {city}"]}
  - {path: [sale, article>design], answer: timber, texts: ["What wood is the frame of the piece on order {order}?", "What timber is inside the {piece} for the {room} in {city}?"]}
  - {path: [sale, article>design, designer>bio], answer: school, texts: ["What is the background of the person who designed the article on {order}?", "What did the designer of the {piece} for the {city} {room} do before furniture?"]}
  - {path: [sale, cloth>swatch, mill>weaver], answer: n, texts: ["What is the minimum cut at the mill that weaves the cover on {order}?", "How few metres can we buy from the weaver of the fabric on the {piece} for the {room} in {city}?"]}
  - {path: [sale, article>design, workshop>bench], answer: city, texts: ["Where is the workshop that builds the article ordered on {order}?", "In which town is the {piece} for the {room} in {city} being built?"]}
  - {path: [sale, article>design, workshop>bench, fallback>bench], answer: n, texts: ["If the builder of the piece on {order} is full, how many weeks does its overflow workshop quote?", "What is the lead time of the backup for the workshop that makes the {piece} for the {city} {room}?"]}
  - {path: [dispatch, order>sale, cloth>swatch, mill>weaver], answer: city, texts: ["Where are the looms that made the cover of the order in {n} cartons on {load}?", "One order travels on {load} in {n} cartons. Where is its fabric woven?"]}
  - {path: [design, article>sale.article, order>dispatch], answer: load, texts: ["Which manifest carries the order for the {timber} piece by {designer}?", "On which load is the order for the {timber} article that {workshop} built?"]}
  - {path: [sale, order>dispatch, load>eta], answer: slot, pick: latest, texts: ["According to the latest update, when will the {piece} for the {room} in {city} arrive?", "What is the current arrival window for the lorry with the {city} {room}'s {piece}?"]}
  - {path: [dispatch, load>eta], answer: slot, pick: earliest, texts: ["What arrival time was first given for the load carrying {order}?", "original delivery window for {order}"]}
  - {path: [sale, article>design, workshop>bench], answer: n, texts: ["Whose workshop quotes the shorter wait, that of {order} or of {order2}?", "Compare the lead times of the builders for {order} and {order2}."]}
  - {path: [sale, cloth>swatch], answer: mill, texts: ["Does one mill weave the covers for both {order} and {order2}?", "Are the fabrics on {order} and {order2} from the same weaver?"]}
