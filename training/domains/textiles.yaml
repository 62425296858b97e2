# A weaving and dyeing mill: claims, cloth rolls, looms, yarn and dye recipes.
linked: true
things: {claim: clm-99999|CL9999^, roll: R99-9999 0.05, loom: <Word>-99 0.8, yarn: Y^^/9999 0.4, spinner: company 0.7, recipe: dr.999.~~ 0.6, buyer: <Family> & <Family>|<Word> Tailoring 0.8, hand: person 0.85}
roles: {weaver: hand, tuner: hand, colourist: hand, rep: hand, manager: hand}
aliases: {hand: {mail: address}}
lists:
  fault: [pilling // bobbling, shrinkage, weft bars // stripes, colour bleed // running dye, frayed selvedge // ragged edges, oil spots // grease marks, slubs]
  garment: [overcoats, waistcoats, curtains, blazers, scarves, kilts, cushions]
  weave: [herringbone, houndstooth, twill, barathea, flannel, birdseye, hopsack]
  shade: [moss, claret, navy, oatmeal, charcoal, rust, teal]
  fibre: [merino, alpaca, flax, mohair, cashmere, lambswool]
  dye: [acid, reactive, vat, chrome, disperse]
  shed: [Top Shed, River Shed, Old Mill, Long Room, Annexe]
  area: [The mending room, The scouring line, The cone store, The warping floor]
  state: [is swept after each shift, must be kept humid, is short of trolleys, awaits new lighting]
records:
  claim:
    about: claim
    texts:
      - "{buyer} write that the {garment} they cut from roll {roll} show {fault}. We have opened claim {claim} for {amount}."
      - "claim: {claim}\ncustomer: {buyer}\nroll: {roll}\nmade into: {garment}\ndefect: {fault}\nsum asked: {amount}"
      - "Subject: {claim}\n\nBad news, {fault} all over the {garment} at {buyer}. It's piece {roll}, not {other_roll}. They want {amount} back."
  piece:
    about: roll
    texts:
      - "Roll {roll} is a {shade} {weave}, woven by {weaver} on loom {loom} from yarn lot {yarn} and dyed to recipe {recipe}."
      - "{roll} | {weave} | {shade} | loom {loom} | yarn {yarn} | recipe {recipe} | weaver {weaver.mail}"
      - "{weaver}: just took {roll} off {loom}, the {shade} {weave}. used up yarn {yarn}. dyehouse, it wants {recipe}"
  loom:
    about: loom
    texts: ["Loom {loom} stands in the {shed} and runs at {n} picks a minute. {tuner} is its tuner.", "Machine: {loom}\nShed: {shed}\nPicks/min: {n}\nTuner: {tuner.mail}"]
  yarn:
    about: yarn
    texts:
      - "Yarn lot {yarn} is {fibre}, spun by {spinner}. {hand} checked it in at the cone store."
      - "GOODS-IN {date} lot={yarn} fibre={fibre} spinner={spinner} received_by={hand.mail}"
      - "From: {hand.mail}\n\nSigned for the {fibre} from {spinner} this morning. The cones are labelled {yarn}."
  spinner:
    about: spinner
    texts: ["{spinner} spin at {city} and need {n} days from order to delivery.", "Supplier {spinner} / works: {city} / lead time: {n} days"]
  recipe:
    about: recipe
    revised: true
    texts: ["On {date} {colourist} reissued recipe {recipe}: {dye} dye, {n} minutes in the bath.", "{recipe} rev {date}\ndye class: {dye}\nbath: {n} min\napproved: {colourist.mail}", "Dyehouse, {date}: run {recipe} with {dye} dye for {n} min. Signed, {colourist}"]
  buyer:
    about: buyer
    texts: ["{buyer} have their workroom in {city} and credit up to {amount}. {rep} is their rep.", "Account: {buyer}\nTown: {city}\nCredit limit: {amount}\nSales rep: {rep.mail}"]
  staff:
    about: hand
    texts: ["{hand} | {hand.mail} | {city} office | ext {n} | manager {manager}", "Ring {hand} on extension {n} at our {city} office, or write to {hand.mail}. Answers to {manager}."]
staffed: false
filler: ["{area} {state}.", "{area} {state}, as noted on {weekday}."]
noise: ["Remnants of {weave} go on sale on {weekday}.", "{other_hand} is taking swatches to the {city} fair. {area} {state}."]
questions:
  - {path: [claim], answer: amount, texts: ["How much is {claim} for?", "What sum is asked for the {garment} with {fault}?"]}
  - {path: [loom], answer: tuner, texts: ["Who tunes {loom}?", "Who is the tuner for {loom}?"]}
  - {path: [claim, roll>piece], answer: weaver, texts: ["Who wove the cloth in {claim}?", "Who wove the roll behind the {fault} on the {garment}?"]}
  - {path: [piece, yarn>yarn], answer: fibre, texts: ["What fibre is {roll} made of?", "What fibre went into the {shade} {weave}?"]}
  - {path: [piece, weaver>staff], answer: n, texts: ["What extension is the weaver of {roll} on?", "What do I dial for whoever wove the {shade} {weave}?"]}
  - {path: [claim, roll>piece, loom>loom], answer: shed, texts: ["Which shed did the cloth in {claim} come from?", "Where is the loom that wove the roll for the {garment} with {fault}?"]}
  - {path: [claim, roll>piece, yarn>yarn], answer: spinner, texts: ["Who spun the yarn in the roll under {claim}?", "Some {garment} show {fault}. Who was the spinner?"]}
  - {path: [claim, buyer>buyer, rep>staff], answer: n, texts: ["Extension of the rep for the customer behind {claim}?", "A buyer found {fault} on {garment}. What's their rep's extension?"]}
  - {path: [piece, yarn>yarn, spinner>spinner], answer: n, texts: ["We need more yarn for {roll}. What's the lead time?", "How long does the spinner of the yarn in the {shade} {weave} take to deliver?"]}
  - {path: [piece, loom>loom, tuner>staff], answer: city, texts: ["Which office has the tuner of the loom that wove {roll}?", "Where is the tuner responsible for the {shade} {weave} based?"]}
  - {path: [piece, roll>claim.roll, buyer>buyer], answer: city, texts: ["Where is the customer who complained about {roll}?", "What town did the claim on the {shade} {weave} come from?"]}
  - {path: [yarn, hand>staff, manager>staff], answer: n, texts: ["Extension of the manager of whoever checked in {yarn}?", "Lot {yarn} was signed for damp. What's the signer's boss's extension?"]}
  - {path: [claim, roll>piece, yarn>yarn, spinner>spinner], answer: city, texts: ["Where was the yarn behind {claim} spun?", "Where are the works that spun the yarn for the {garment} with {fault}?"]}
  - {path: [claim, roll>piece, loom>loom, tuner>staff], answer: n, texts: ["{claim} looks like a loom fault. What's the tuner's extension?", "Extension of the tuner of the loom that wove the roll in {claim}?"]}
  - {path: [claim, roll>piece, weaver>staff, manager>staff], answer: city, texts: ["Where is the manager of the weaver of the roll in {claim} based?", "For the {garment} with {fault}, which office is the weaver's boss in?"]}
  - {path: [claim, buyer>buyer, rep>staff, manager>staff], answer: n, texts: ["The customer on {claim} wants their rep's manager. Which extension?", "Extension of the sales rep's boss, for {claim}?"]}
  - {path: [piece, roll>claim.roll, buyer>buyer, rep>staff], answer: city, texts: ["Which office has the rep of the buyer who claimed on {roll}?", "The {shade} {weave} drew a complaint. Where is that customer's rep?"]}
  - {path: [piece, loom>loom], answer: n, texts: ["Which came off the faster loom, {roll} or {roll2}?", "Compare loom speeds for {roll} and {roll2}."]}
  - {path: [claim, buyer>buyer], answer: amount, texts: ["Who has more credit, the customer on {claim} or on {claim2}?", "Compare the credit limits behind {claim} and {claim2}."]}
  - {path: [claim, roll>piece, recipe>recipe], answer: dye, pick: latest, texts: ["What dye does the recipe behind {claim} use now?", "What dye is in the latest recipe for the cloth of the {garment} with {fault}?"]}
  - {path: [piece, recipe>recipe], answer: n, pick: earliest, texts: ["What was the bath time in the first version of the recipe for {roll}?", "Original bath time for the {shade} {weave}?"]}
  - {path: [recipe, colourist>staff], answer: city, pick: latest, texts: ["Where does whoever last approved {recipe} work?", "Which office is the signer of the newest {recipe} in?"]}
