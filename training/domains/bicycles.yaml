# A bicycle brand's warranty desk: returns, frames, dealers, weld batches and inspectors.
things: {claim: RMA-99999|rma99999|WR/99/9999, frame: W^^999^9999^, batch: ^^99-w99 0.5, builder: company 0.7, dealer: <Family> Cycles|<Word> Velo|Radhaus <Family> 0.7, tech: person 0.8, handle: "@<word>99|@<word>_~~"}
roles: {inspector: tech, signer: tech, rep: tech, loaner: frame, tuber: builder}
lists:
  fault: [crack at BB shell // a fractured bottom bracket, clearcoat lifting // peeling paint, head tube ovalised // a worn headset bore, seatpost slips // a sinking saddle, rear triangle out of line // a crooked back end, bottle boss spinning // a loose cage mount, dropout sheared // a snapped axle mount]
  bike: [gravel, cargo, tandem, folding, touring, downhill, track]
  colour: [moss, oxblood, teal, mustard, slate]
  alloy: [6061-T6, 7005, 4130 chromoly, 3Al-2.5V titanium, stainless]
  skill: [dye penetrant testing, wheel building, carbon repair, frame alignment, paint matching]
  state: [awaiting photos, on the jig, replacement boxed, declined as crash damage, credited, sent for respray]
  topic: [The alignment jig, Packing for returned frames, The crash replacement scheme, Dealer labour credit, The scrap cage]
  remark: [is holding up the spring rush, came up at the dealer day, needs a written procedure, costs more than last season, stays as it is]
records:
  return:
    about: claim
    texts:
      - "{dealer} sent back a {colour} {bike} bike, stamped {frame}: {fault}. {inspector} stripped it and {signer} countersigned. Logged as {claim}; no connection with {other_claim}."
      - "WARRANTY RETURN {claim}\nvia: {dealer}\nframe no: {frame} ({bike}, {colour})\nfinding: {fault}\ninspected: {inspector}\nOK to pay: {signer}\ncourtesy frame: {loaner}"
      - "From: {inspector}\nTo: {signer}\nCc: {other_tech}\n\nI've had the {colour} {bike} from {dealer} on the stand: {fault}. The number is {frame}, although the box said {other_frame}. Thanks for signing off {claim}."
  build:
    about: frame
    texts: ["{date} EOL pass sn={frame} lot={batch} weld_cell={n}", "Lot {batch} included {frame}, welded in cell {n}. Its neighbour on the rack, {other_frame}, is no relation.", "| {frame} | cell {n} | lot {batch} (mislabelled {other_batch} at first) |"]
  lot:
    about: batch
    texts: ["{builder} welded lot {batch} from {alloy} drawn by {tuber}. Replaces the cancelled {other_batch}.", "Lot: {batch}\nTubeset: {alloy}, ex {tuber}\nFabrication: {builder}\nUnsuccessful bid: {other_builder}"]
  works:
    about: builder
    texts: ["Unlike {other_builder}, {builder} keep everything on one site in {city}. They cover defects for {n} months.", "Vendor card: {builder}. Plant: {city}. Defect cover {n} mo. Last visited by {other_tech}."]
  shop:
    about: dealer
    texts: ["{rep} looks after {dealer}, on the high street in {city}; previously it was {other_tech}.", "Stockist {dealer} ({city}), not to be confused with {other_dealer}. Territory rep: {rep}."]
  crew:
    about: tech
    texts: ["{tech} posts as {handle} and is signed off for {skill}. Holiday cover: {other_tech}.", "chat: {handle}\nname: {tech}\nticketed for: {skill}"]
  rota:
    about: handle
    texts: ["[08:12] {handle}: I've moved to bench {n} in {city}, {other_handle} has my old one", "Bench {n} at the {city} workshop goes to {handle}, swapped with {other_handle}."]
  progress:
    about: claim
    revised: true
    texts: ["{date} {claim} -> {state}", "Told the rider on {date} that {claim} is {state}."]
  aside: {about: frame, times: [0, 1], texts: ["Pedals and a bell came in with {frame}; bag them for the owner.", "Has anyone seen the thru-axle for {frame}? The one from {other_frame} doesn't fit."]}
filler: ["{topic} {remark}.", "We heard on {weekday} that it {remark}.", "Riders of {bike} bikes keep asking about delivery.", "{topic} {remark}, says the {city} workshop."]
noise: ["Warranty does not extend to tyres, chains or {colour} bar tape.", "{other_tech} leads the {weekday} club ride out of {city}.", "A magazine wants to know which manufacturer makes our {bike} frames. No comment.", "{other_dealer} asked for more catalogues."]
questions:
  - {path: [return], answer: dealer, texts: ["Which retailer did {claim} come through?", "shop behind {claim}"]}
  - {path: [return, signer>crew], answer: skill, texts: ["What is the speciality of whoever authorised {claim}?", "What is the person who approved the {colour} {bike} bike with {fault} qualified in?"]}
  - {path: [return, frame>build, batch>lot], answer: alloy, texts: ["What metal was used in the production run of the bike returned under {claim}?", "A {colour} {bike} bike came back with {fault}. What material was its batch made of?"]}
  - {path: [return, frame>build, batch>lot, builder>works], answer: city, texts: ["Where is the manufacturer based that made the batch of the frame in {claim}?", "In which town is the firm that built the batch behind the {colour} {bike} bike with {fault}?"]}
  - {path: [return, frame>build, batch>lot, tuber>works], answer: n, texts: ["How long is the guarantee from the company whose tubing went into the frame in {claim}?", "For the {colour} {bike} bike with {fault}, how long a guarantee does its batch's tube maker give?"]}
  - {path: [return, inspector>crew, handle>rota], answer: city, texts: ["Where is the mechanic who examined {claim} based now?", "In which town does the person work who examined the {colour} {bike} bike with {fault}?"]}
  - {path: [return, dealer>shop, rep>crew, handle>rota], answer: n, texts: ["Which workstation belongs to the account manager of the retailer that raised {claim}?", "A retailer returned a {colour} {bike} bike with {fault}. At which workstation does its account manager sit?"]}
  - {path: [build, frame>return.frame, dealer>shop], answer: rep, texts: ["Who manages the account of the retailer that returned the frame from lot {batch}, cell {n}?", "One frame of batch {batch} was made at welding station {n}. Who is our contact for the store that sent it back?"]}
  - {path: [return, claim>progress], answer: state, pick: latest, texts: ["Where do things stand now with the {colour} {bike} bike that had {fault}?", "What is the most recent status of the return of {frame}?"]}
  - {path: [return, claim>progress], answer: state, pick: earliest, texts: ["What was the first status given to the claim on {frame}?", "How did the claim for the {colour} {bike} bike with {fault} stand at first?"]}
  - {path: [return, frame>build, batch>lot], answer: builder, texts: ["Were the frames in {claim} and {claim2} made by the same manufacturer?", "{claim} vs {claim2}: same frame maker?"]}
  - {path: [return, dealer>shop], answer: city, texts: ["Are the retailers that returned {frame} and {frame2} in one town?", "Did {claim} and {claim2} come from stores in the same place?"]}
