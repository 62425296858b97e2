# A wholesale bakery that traces complaints to batches, recipes, flour and mills.
staffed: false
linked: true
things: {complaint: C99/999, batch: B999999^ 0.05, lot: FL-9999-^ 0.25, recipe: <Word> loaf|<Word> bun 0.75, mill: <Family> Mill 0.7, shop: company 0.55, oven: OV-99 0.8, staff: person 0.82}
roles: {baker: staff, handler: staff, buyer: staff, author: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  fault: [burnt bases // scorching, mould spots // mould, raw middles // underbaking, too much salt // saltiness, split bags // torn packaging, grit in the crumb // grit]
  pack: [sliced, frozen, loose, boxed, gift-wrapped]
  grain: [spelt, rye, wholemeal, durum, malted]
  allergen: [sesame, walnut, egg, soya, milk, lupin]
  topic: [The prover, Tray washing, The slicer, Yeast stock]
  state: [is on the list for Easter, held up the night shift, is fine for now, wants checking]
records:
  moan:
    about: complaint
    texts:
      - "{shop} rang on {weekday} about {fault} in their {pack} order, batch {batch}. {handler} is dealing with it as {complaint}."
      - "COMPLAINT {complaint} ({weekday})\nShop: {shop}\nGoods: {pack}, batch {batch}\nFault: {fault}\nHandler: {handler.mail}"
      - "To: {handler.mail}\nRe: {complaint}\n\nOne for you. {shop} found {fault} on {weekday}, all {pack} stock from {batch}."
  bake:
    about: batch
    texts:
      - "Batch {batch}: {baker} baked {n} trays of {recipe} in oven {oven}, using flour lot {lot}."
      - "{batch} | {recipe} | {n} trays | flour {lot} | oven {oven} | baker {baker.mail}"
      - "{baker}: my {batch} is out of {oven}, {n} trays of {recipe}. opened {lot} for it, flour was a bit thirsty"
  intake:
    about: lot
    texts:
      - "Goods in, {date}: {n} sacks of {grain} flour from {mill}, booked as lot {lot}."
      - "Lot: {lot}\nFlour: {grain}\nMiller: {mill}\nSacks: {n}\nDelivered: {date}"
      - "{mill} dropped off {lot} on {date}. That's {n} sacks of {grain}, stacked behind {other_lot}."
  card:
    about: recipe
    texts: ["The {recipe} was developed by {author}. Prove it for {n} minutes and declare {allergen} on the label.", "Recipe: {recipe}\nProof: {n} min\nAllergen: {allergen}\nWritten by: {author.mail}"]
  supplier:
    about: mill
    texts: ["{mill} grind in {city} and need {n} days' notice. Our buyer for them is {buyer}.", "{mill} | {city} | lead time {n} days | buyer {buyer.mail}"]
  round:
    about: shop
    texts: ["{shop} trade in {city}. The van calls every {weekday}, and {staff} drives it.", "Stockist: {shop}, {city}\nDelivery day: {weekday}\nDriver: {staff}"]
  dir:
    about: staff
    texts: ["{staff}, {city} office, ext. {n}, {staff.mail}. Answers to {boss}.", "{staff} | {staff.mail} | office {city} | extension {n} | manager {boss}"]
  service:
    about: oven
    revised: true
    texts: ["Oven {oven} was serviced on {date} by {staff}. Thermostat drift: {n} degrees.", "{date} service {oven} drift={n} by={staff.mail}"]
filler: ["{topic} {state}.", "{weekday}'s note: {topic} {state}."]
noise: ["Hairnets arrive on {weekday}. {topic} {state}.", "{other_shop} would like a poster for the {city} food fair."]
questions:
  - {path: [moan], answer: shop, texts: ["Who made complaint {complaint}?", "Which shop found {fault} in {pack} goods on {weekday}?"]}
  - {path: [card], answer: n, texts: ["How long does the {recipe} prove?", "Proof time for {recipe}?"]}
  - {path: [moan, bake], answer: baker, texts: ["Who baked the batch in {complaint}?", "Who baked the {pack} goods reported for {fault} on {weekday}?"]}
  - {path: [moan, round], answer: weekday, texts: ["When does the van call at the shop behind {complaint}?", "{complaint} needs replacements. What's their delivery day?"]}
  - {path: [intake, lot>bake.lot], answer: recipe, texts: ["What did we make with the {grain} flour from {mill}?", "What was baked from the {n} sacks of {grain}?"]}
  - {path: [moan, bake, card], answer: allergen, texts: ["What allergen is in the product from {complaint}?", "Which allergen is in the {pack} goods with {fault} on {weekday}?"]}
  - {path: [moan, bake, intake], answer: mill, texts: ["Who milled the flour for the batch in {complaint}?", "We heard of {fault} in {pack} stock on {weekday}. Whose flour was it?"]}
  - {path: [moan, bake, baker>dir], answer: boss, texts: ["Who manages the baker of the batch in {complaint}?", "Who does the baker behind {weekday}'s {pack} {fault} case answer to?"]}
  - {path: [moan, round, staff>dir], answer: n, texts: ["Extension of the driver for the shop that raised {complaint}?", "{complaint} needs collecting. What's the driver's extension?"]}
  - {path: [bake, intake, supplier], answer: city, texts: ["Where was the flour for {batch} ground?", "Where is the mill that sent the flour for the {n} trays of {recipe}?"]}
  - {path: [bake, card, author>dir], answer: city, texts: ["Which office is the author of the recipe for {batch} in?", "Where does the person who devised what we baked in {batch} work?"]}
  - {path: [bake, batch>moan.batch, round], answer: city, texts: ["Where is the shop that complained about {batch}?", "Which town complained about the {n} trays of {recipe}?"]}
  - {path: [moan, bake, intake, supplier], answer: n, texts: ["Lead time of the mill whose flour went into the batch in {complaint}?", "How much notice does the miller behind {weekday}'s {pack} {fault} case need?"]}
  - {path: [moan, bake, card, author>dir], answer: n, texts: ["{complaint} may be down to the recipe. What's its author's extension?", "Extension of whoever wrote the recipe for the {pack} batch with {fault} on {weekday}?"]}
  - {path: [bake, intake, supplier, buyer>dir], answer: city, texts: ["Where is our buyer for the mill that supplied the flour in {batch}?", "Which office buys the flour used in {batch}?"]}
  - {path: [moan, bake, baker>dir, boss>dir], answer: n, texts: ["What extension is the baker's manager on for {complaint}?", "Extension of the boss of whoever baked the {pack} batch with {fault} on {weekday}?"]}
  - {path: [intake, supplier, buyer>dir, boss>dir], answer: city, texts: ["Where does the manager of the buyer for the mill behind {lot} work?", "The {n} sacks of {grain} were damp. Where is the buyer's boss based?"]}
  - {path: [bake, intake], answer: mill, texts: ["Did {batch} and {batch2} use the same mill?", "Who milled the flour for {batch}, and for {batch2}?"]}
  - {path: [moan, bake], answer: oven, texts: ["Do {complaint} and {complaint2} trace to one oven?", "Which ovens baked the batches in {complaint} and {complaint2}?"]}
  - {path: [moan, bake, service], answer: n, pick: latest, texts: ["Latest thermostat drift on the oven behind {complaint}?", "How far out, at its last service, was the oven for the batch in {complaint}?"]}
  - {path: [service, staff>dir], answer: n, pick: latest, texts: ["Extension of whoever last serviced {oven}?", "{oven} is cold. What extension is its most recent servicer on?"]}
  - {path: [bake, service], answer: staff, pick: earliest, texts: ["Who first serviced the oven used for {batch}?", "Who did the earliest service on the oven that baked {n} trays of {recipe}?"]}
