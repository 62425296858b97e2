# A regional brewery: recalls, batches, recipes, hops and growers.
things: {recall: RC-99-999, batch: G9999|B99.999, beer: <Word> Ale|Old <Family>|<Word> Reserve 0.3, hop: <word>-99|HOP9999 0.4, grower: <Family> Hop Farms|<Word> Hop Gardens 0.6, agent: person 0.4, handle: "@<word>99"}
lists:
  reason: [glass fragments, undeclared lactose, wild yeast, a wrong strength on the label, a buttery off-flavour, too much carbonation]
  pack: [cans, bottles, casks, kegs, mini kegs]
  outlet: [pubs, supermarkets, farm shops, hotels, festivals]
  style: [porter, pale ale, mild, barley wine, saison, stout, bitter]
  aroma: [grapefruit, pine, blackcurrant, honey, cut grass, pepper]
  kit: [The mash tun, The canning line, The cask washer, The cold store, The malt mill, The hop back]
  news: [gets a caustic clean tonight, ran well all week, has a new seal, is booked for a service, was shown on the tour]
records:
  notice:
    about: recall
    texts:
      - "Recall {recall}: we are recalling {pack} of batch {batch} from {outlet} because of {reason}."
      - "From: quality@brewhouse.example\nTo: trade@brewhouse.example\nSubject: Recall {recall}\n\nWould all {outlet} please return {pack} from batch {batch}. The reason is {reason}."
      - "Batch: {batch}\nPack: {pack}\nSold to: {outlet}\nReason: {reason}\nRecall number: {recall}"
  brewsheet:
    about: batch
    texts: ["Batch {batch} was {n} barrels of {beer}, brewed on {date}.", "{date} | beer {beer} | batch {batch} | {n} barrels", "Brewed {beer} today and got {n} barrels into the fermenter as batch {batch}."]
  recipe:
    about: beer
    texts: ["{beer} is a {style} made with the hop {hop}.", "RECIPE\nStyle: {style}\nBeer: {beer}\nHop: {hop}"]
  hopcard:
    about: hop
    texts: ["The hop {hop} smells of {aroma} and is grown by {grower}.", "Grower {grower} sends us {hop}, a hop with an aroma of {aroma}."]
  farm:
    about: grower
    texts: ["{grower} farm {n} acres near {city}. Their sales agent is {agent}.", "grower: {grower}\nfarm: {city}, {n} acres\nsales agent: {agent}"]
  contact:
    about: agent
    texts: ["Sales agent {agent} has the chat handle {handle}.", "{handle} joined the suppliers channel as {agent}."]
  hours:
    about: handle
    texts: ["{handle}: I take orders on {weekday}, cheers", "Status of {handle}: taking orders every {weekday}"]
  price:
    about: beer
    revised: true
    texts: ["Price list of {date}: {beer}, {amount} a pallet.", "From {date} the price of a pallet of {beer} is {amount}."]
filler: ["{kit} {news}.", "We heard on {weekday} that it {news}.", "{kit} {news}, so plan brew days around it."]
noise: ["Our {style} won a medal at the {city} beer festival.", "The practice recall for {outlet} is on {weekday}.", "Empty {pack} are piling up in the yard. {kit} {news}."]
questions:
  - {path: [notice], answer: reason, texts: ["What was the reason for recall {recall}?", "recall {recall} reason"]}
  - {path: [notice, batch>brewsheet], answer: beer, texts: ["Which beer was in the {pack} recalled from {outlet} because of {reason}?", "Which beer was the batch in recall {recall}?"]}
  - {path: [notice, batch>brewsheet, beer>recipe], answer: style, texts: ["What style is the beer in the batch of {pack} recalled from {outlet} for {reason}?", "What style of beer was brewed as the batch in recall {recall}?"]}
  - {path: [notice, batch>brewsheet, beer>recipe, hop>hopcard], answer: grower, texts: ["Who grows the hop in the beer whose batch was recalled under {recall}?", "We recalled {pack} from {outlet} because of {reason}. Who grows the hop in that beer?"]}
  - {path: [brewsheet, beer>recipe, hop>hopcard, grower>farm], answer: city, texts: ["Where is the farm of the grower of the hop in the beer brewed as batch {batch}?", "Near which town is the hop for the beer in batch {batch} grown?"]}
  - {path: [hopcard, grower>farm, agent>contact, handle>hours], answer: weekday, texts: ["On which day does the sales agent of the grower of hop {hop} take orders?", "When does the sales agent for the grower of {hop} take orders?"]}
  - {path: [recipe, hop>hopcard, grower>farm], answer: agent, texts: ["Who is the sales agent of the grower of the hop in {beer}?", "sales agent, hop grower for {beer}"]}
  - {path: [brewsheet, batch>notice.batch], answer: reason, texts: ["Why was the batch of {beer} brewed on {date} recalled?", "What was the reason for recalling the {n} barrels of {beer}?"]}
  - {path: [notice, batch>brewsheet, beer>price], answer: amount, pick: latest, texts: ["What is the latest price of the beer recalled in {pack} from {outlet} for {reason}?", "What is the most recent pallet price of the beer in recall {recall}?"]}
  - {path: [brewsheet, beer>price], answer: amount, pick: earliest, texts: ["What was the earliest price of the beer brewed as batch {batch}?", "What was the first pallet price of the beer in batch {batch}?"]}
  - {path: [notice, batch>brewsheet], answer: n, texts: ["Which batch had more barrels, the one in recall {recall} or the one in {recall2}?", "Was the batch recalled under {recall} bigger than the batch under {recall2}?"]}
  - {path: [brewsheet, beer>recipe, hop>hopcard], answer: grower, texts: ["Do the hops in batches {batch} and {batch2} come from the same grower?", "Compare the growers of the hops in the beers of batch {batch} and batch {batch2}."]}
