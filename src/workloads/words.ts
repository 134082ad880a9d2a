/**
 * Common words that are one token each, after a space, in the usual vocabularies.
 * A test holds them against a real tokenizer.
 */
const list = (words: string): string[] => words.trim().split(/\s+/)

export const PEOPLE = list(`
  teacher doctor captain student driver writer painter soldier mother father brother sister friend neighbor stranger
  king queen judge priest pilot singer hunter merchant worker child woman man girl boy guard cook nurse poet artist
  officer engineer lawyer uncle daughter husband wife mayor guest owner leader
`)

export const THINGS = list(`
  letter book map key box lamp table chair clock coat ring stone picture bottle basket horse boat wheel rope knife
  mirror flower paper glass bag coin flag bell drum camera radio engine machine ticket message package plate cup
  hat shirt bread apple gift song story plan report photo tool
`)

export const PLACES = list(`
  river bridge garden market station harbor forest village castle church school tower valley mountain island lake
  road field farm library museum kitchen office factory hotel beach hill wall gate window street square camp shop
`)

export const QUALITIES = list(`
  old young small large quiet bright dark heavy light warm cold strange simple famous tired happy proud careful gentle
  broken empty green blue white black golden little tall poor rich early ancient modern beautiful plain wild
`)

export const ACTIONS = list(`
  found carried opened painted sold bought lost watched moved dropped brought studied shared kept took made wanted
  needed checked covered raised pulled pushed showed left held noticed remembered described offered ordered returned
`)

export const POSITIONS = list('near behind beside inside outside under above across beyond around past toward')

export const JOINS = list('and but while because after before when until although since')

export const TIMES = list('Then Later Today Soon Now Once Sometimes Finally Again Still Next Meanwhile')

/** These are one token also at the very start of a text, where no space comes before them. */
export const PREFIX_WORDS = list(`
  able about access account action active add after age air all also and any app area art ask author auto back bad
  bank bar base before best big bit black block blue board body book box break build but call can car card care case
  cat cell center chain change check child city class clean clear close code cold color control copy core cost count
  cover cross current cut dark data date day deep design do dog door down draw drop each edge end engine event face
  fact family fast feed field file fill find fire first fish five fix flag flow follow food foot for form four frame
  free friend from front full game get given gold good grade green grid ground group half hand hard have head heart
  help here high hold home host hour house how human ice image iron job join just keep key kind king known lab land
  large last law layer learn left length less letter level life light like line link list live load local lock long
  look loop love low mail main make man many map mark master match mean member mind model more most move much name
  near net new next night node not note now number off old once one only open order other out over page paper part
  party pass path people person phone piece place plan plant play point pool port post power press price print
  public range rate read real red rest right ring river road rock room root round rule run safe scale school score
  sea second self send set shape share ship shop short show side sign size sky small soft some sort sound space speed
  stack stage star start state step stone stop store story stream street strong style sun table take talk task team
  term test text than that the then thing three time title tool top town track train tree turn two type under unit
  use value view walk wall water wave way week weight well west when white wide wind with wood word work world year
`)
