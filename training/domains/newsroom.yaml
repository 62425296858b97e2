# A regional newspaper: stories, reporters, desks, editors and meeting rooms.
things: {story: <word>-probe|<word>-row|<Word> File, reporter: person 0.4, desk: <Word> desk 0.5, editor: person 0.2, room: <Family> Room|<Word> Suite 0.4, photographer: person 0.4, agency: company 0.6}
lists:
  subject: [school closures, a bridge repair, hospital waiting lists, a stadium sale, river pollution, bus fares, a museum theft, rising rents]
  form: [feature, investigation, explainer, interview, news report]
  beat: [courts, health, education, transport, business, sport]
  floor: [ground floor, first floor, second floor, third floor, top floor]
  topic: [The style guide, The night rota, The paywall, The letters page, The picture archive, The podcast]
  remark: [is being refreshed, drew several reader letters, will be raised at conference, stays as it is, needs a volunteer]
staffed: false
records:
  commission:
    about: story
    texts:
      - "The {form} about {subject} in {city}, slugged {story}, is being written by {reporter}."
      - "Morning conference agreed that {reporter} will write the {form} about {subject} in {city}. The slug is {story}."
      - "Slug: {story}\nType: {form}\nAbout: {subject}, {city}\nReporter: {reporter}"
  byline:
    about: reporter
    texts: ["{reporter} covers {beat} and works on the {desk}.", "Our {beat} coverage comes from {reporter}, a reporter on the {desk}.", "About the author: {reporter} of the {desk} has covered {beat} for {n} years."]
  masthead:
    about: desk
    texts: ["The {desk} is edited by {editor}. Its copy deadline is {weekday}.", "Memo to staff: {editor} is editor of the {desk}, where the copy deadline falls on {weekday}."]
  profile:
    about: editor
    texts: ["{editor} began as a trainee in {city} and holds conference in the {room}.", "You can find {editor} holding conference in the {room}, a long way from those trainee days in {city}."]
  facilities:
    about: room
    texts: ["The {room} is on the {floor} and seats {n}.", "{room} | {floor} | seats {n}", "Go to the {floor} for the {room}, which seats {n} people."]
  pictures:
    about: story
    texts: ["Pictures for {story} were taken by {photographer}.", "picture desk: {photographer} photographed {story}, {n} frames filed"]
  freelancer:
    about: photographer
    texts: ["{photographer} is a photographer represented by the agency {agency}.", "The agency {agency} represents {photographer}, who shoots for us most weeks."]
  ratecard:
    about: agency
    texts: ["{agency} has its office in {city} and charges a day rate of {amount}.", "Agency: {agency}\nOffice: {city}\nDay rate: {amount}"]
  draft:
    about: story
    revised: true
    texts: ["The draft of {story} filed on {date} ran to {amount} words.", "{date} draft saved: {story}, {amount} words"]
filler: ["{topic} {remark}.", "We heard on {weekday} that it {remark}.", "{topic} {remark}, say the subs."]
noise: ["Deliveries to {city} ran late on {weekday}.", "Reporters covering {beat} are invited to a law refresher.", "{topic} {remark}. Editors, please note."]
questions:
  - {path: [commission], answer: reporter, texts: ["Who is writing {story}?", "Who is writing the {form} about {subject} in {city}?"]}
  - {path: [commission, reporter>byline], answer: beat, texts: ["What does the reporter writing {story} cover?", "What does the reporter of the {form} about {subject} cover?"]}
  - {path: [commission, reporter>byline, desk>masthead], answer: editor, texts: ["Who edits the desk of the reporter writing {story}?", "Who is the editor of the desk whose reporter is writing about {subject} in {city}?"]}
  - {path: [commission, reporter>byline, desk>masthead, editor>profile], answer: city, texts: ["Where was the editor of the desk of the reporter writing {story} a trainee?", "Where did the editor of the desk of the reporter writing the {form} about {subject} begin as a trainee?"]}
  - {path: [byline, desk>masthead, editor>profile, room>facilities], answer: floor, texts: ["On which floor is the room where the editor of {reporter}'s desk holds conference?", "{reporter} works on a desk whose editor holds conference in a room. Which floor is it on?"]}
  - {path: [masthead, editor>profile, room>facilities], answer: n, texts: ["How many does the room seat where the editor of the {desk} holds conference?", "{desk} editor's conference room, seats?"]}
  - {path: [pictures, photographer>freelancer, agency>ratecard], answer: amount, texts: ["What is the day rate of the agency that represents the photographer of {story}?", "What does the agency of the person who took the pictures for {story} charge?"]}
  - {path: [commission, story>pictures, photographer>freelancer, agency>ratecard], answer: city, texts: ["Where is the office of the agency that represents the photographer of the {form} about {subject}?", "Which city has the agency of whoever took the pictures for the story about {subject} in {city}?"]}
  - {path: [pictures, story>commission, reporter>byline], answer: desk, texts: ["On which desk is the reporter of the story photographed by {photographer}?", "{photographer} took pictures for a story. Which desk does its reporter work on?"]}
  - {path: [commission, story>draft], answer: amount, pick: latest, texts: ["How many words is the latest draft of the {form} about {subject}?", "How long is the most recent draft of the story about {subject} in {city}?"]}
  - {path: [commission, story>draft], answer: amount, pick: earliest, texts: ["How many words was the first draft of the {form} by {reporter}?", "How long was the earliest draft of the story about {subject} in {city}?"]}
  - {path: [commission, reporter>byline], answer: desk, texts: ["Do the reporters writing {story} and {story2} work on the same desk?", "Are {story} and {story2} by reporters from one desk?"]}
  - {path: [pictures, photographer>freelancer, agency>ratecard], answer: amount, texts: ["Which photographer's agency has the higher day rate, the one for {story} or for {story2}?", "Compare the day rates of the agencies of the photographers of {story} and {story2}."]}
