# The mail archive of an advertising agency: campaigns, artwork, designers and media orders.
staffed: false
things: {campaign: <Word> Forever|Hello <Word>|Operation <Word>, art: <word>_v9_^^|AW-9999-~, maker: <word>@~~~design.example 0.4, who: person, studio: Studio <Word>|<Family> & <Word> 0.6, plan: mp.99.999, io: "IO#999999", outlet: <Word> Media|<Word> Outdoor 0.6, team: <word>-team@adshop.example 0.8}
lists:
  product: [oat milk, running shoes, pet insurance, electric bikes, hot sauce, mattresses]
  audience: [students, new parents, commuters, retirees, gamers]
  format: [billboard, web banner, bus wrap, cinema spot, magazine spread]
  topic: [The pitch deck, The mood board, The tagline, The brand book, The awards entry]
  remark: [needs one more round, landed well, is with the client, could be punchier]
records:
  kickoff:
    about: campaign
    texts:
      - "From: {team}\nTo: traffic@adshop.example\nSubject: {campaign} is go\n\nThe campaign sells {product} to {audience}. The artwork is {art}."
      - "From: traffic@adshop.example\nTo: {team}\nSubject: RE: {product} for {audience}\n\nUse artwork {art}.\n\n> which artwork for the {campaign} campaign?"
  proof:
    about: art
    texts:
      - "From: {maker}\nTo: {other_team}\nSubject: proof attached\n\nHere's my design for artwork {art}, a {format}."
      - "From: {other_team}\nTo: traffic@adshop.example\nSubject: FW: {art}\n\nLove it.\n\n> Format: {format}\n> Designer: {maker}"
  directory:
    about: maker
    texts:
      - "From: roster@adshop.example\nTo: {other_team}\nSubject: Designer directory\n\n\"{who}\" <{maker}> works at {studio}."
      - "From: {maker}\nTo: roster@adshop.example\nSubject: RE: directory\n\n{who}\nDesigner, {studio}\n\n> send us your name and studio"
  rates:
    about: studio
    texts:
      - "From: {other_team}\nTo: finance@adshop.example\nSubject: rate card\n\n{studio} is in {city}. Day rate {amount}."
      - "From: finance@adshop.example\nTo: {other_team}\nSubject: RE: {studio}\n\nDay rate: {amount}\nCity: {city}\n\n> what do they charge?"
  planning:
    about: plan
    texts:
      - "From: media@adshop.example\nTo: {other_team}\nSubject: Media plan {plan}\n\nRuns {n} weeks, on insertion order {io}."
      - "From: {other_team}\nTo: media@adshop.example\nSubject: RE: flighting\n\nApproved.\n\n> media plan {plan} | {n} weeks | insertion order {io}"
  order:
    about: io
    texts:
      - "From: media@adshop.example\nTo: {other_team}\nSubject: signed\n\nWe placed insertion order {io} with {outlet} for {amount}."
      - "From: {other_team}\nTo: finance@adshop.example\nSubject: FW: {io}\n\n> Outlet: {outlet}\n> Cost: {amount}"
  specs:
    about: outlet
    texts:
      - "From: {other_team}\nTo: traffic@adshop.example\nSubject: {outlet}\n\nTheir copy deadline is {weekday}."
      - "From: traffic@adshop.example\nTo: {other_team}\nSubject: RE: specs\n\n{weekday}.\n\n> copy deadline at {outlet}?"
  results:
    about: art
    revised: true
    texts:
      - "From: stats@adshop.example\nTo: {other_team}\nSubject: Report {date}\n\nArtwork {art} has {amount} views."
      - "From: {other_team}\nTo: stats@adshop.example\nSubject: RE: {art}\n\nNice!\n\n> {date}: {amount} views"
  booking:
    about: campaign
    texts:
      - "From: media@adshop.example\nTo: {other_team}\nSubject: {campaign}\n\nThe media plan for this campaign is {plan}."
      - "From: {other_team}\nTo: media@adshop.example\nSubject: RE: media\n\nMedia plan {plan}.\n\n> which plan is {campaign} on?"
filler: ["{topic} {remark}.", "{topic} {remark}, says {colleague}."]
noise: ["From: {other_team}\nTo: all@adshop.example\nSubject: {weekday} status\n\n{topic} {remark}.", "From: {other_team}\nTo: all@adshop.example\nSubject: RE: studio drinks\n\nIn!\n\n> any designers in {city} on {weekday}?"]
questions:
  - {path: [kickoff], answer: art, texts: ["What is the artwork for {campaign}?", "{campaign} artwork"]}
  - {path: [kickoff, art>proof, maker>directory], answer: who, texts: ["What is the name of the designer of the artwork for {campaign}?", "Who designed the artwork for the campaign selling {product} to {audience}?"]}
  - {path: [kickoff, art>proof, maker>directory, studio>rates], answer: amount, texts: ["What is the day rate of the studio whose designer made the artwork for {campaign}?", "What is the day rate at the studio of the designer on the {product} campaign for {audience}?"]}
  - {path: [booking, plan>planning, io>order, outlet>specs], answer: weekday, texts: ["What is the copy deadline of the outlet on the insertion order in the media plan for {campaign}?", "Copy deadline at the outlet running {campaign}?"]}
  - {path: [kickoff, campaign>booking, plan>planning], answer: n, texts: ["How many weeks does the media plan run for the campaign selling {product} to {audience}?", "How long is the media plan of the {product} campaign for {audience}?"]}
  - {path: [directory, maker>proof.maker, art>kickoff.art], answer: campaign, texts: ["Which campaign uses the artwork designed by {who}?", "For which campaign did {who} design artwork?"]}
  - {path: [kickoff, art>results], answer: amount, pick: latest, texts: ["What is the latest number of views of the artwork selling {product} to {audience}?", "Latest views of the {campaign} artwork?"]}
  - {path: [directory, maker>proof.maker, art>results], answer: amount, pick: earliest, texts: ["How many views were first reported for the artwork by {who}?", "What views does the earliest report give for the artwork {who} designed?"]}
  - {path: [kickoff, art>proof], answer: format, texts: ["Is the artwork for {campaign} and {campaign2} in the same format?", "Compare the artwork formats of {campaign} and {campaign2}."]}
  - {path: [booking, plan>planning, io>order], answer: amount, texts: ["Whose insertion order cost more, {campaign} or {campaign2}?", "Compare the insertion order costs in the media plans for {campaign} and {campaign2}."]}
