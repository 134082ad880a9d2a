description: Short requests and long replies, so nearly all of the time is decoding.
system: You are a novelist. Write in full scenes, with concrete detail and dialogue, and never summarise.
max_tokens: 768
turns:
  - user: >-
      Write the opening chapter of a novel, at least 1,000 words long. A lighthouse keeper on a northern island finds
      that the supply boat has brought a piano that nobody ordered. Begin with the weather, and end at nightfall.
    reply: >-
      The wind had been in the north for nine days, and on the tenth it dropped so suddenly that the keeper woke. She
      went down to the landing with her coat over her nightclothes. The supply boat lay low in the water, and on its
      deck, lashed between the oil drums and the flour, stood something square under a green tarpaulin. "It has your
      name on it," the boatman said, and would not meet her eye. It took them until noon to get it up the steps. She
      did not lift the lid until the lamp was lit, and then she saw that one key had been worn hollow.
  - user: >-
      Now write the second chapter, at least 1,000 words long, as a letter from the piano's last owner. Explain the
      worn key, but do not say why the piano was sent to the island.
    reply: >-
      Dear keeper, you will have found the key by now. It is the A above middle C, and I struck it every morning for
      forty-one years so that an orchestra could tune to it. I never played anything else on that instrument. People
      think that is a sad thing to say, but I have heard eighty musicians stop talking and agree, and I do not know
      many who can say as much. Keep it away from the stove, and do not let the salt get at the strings.
  - user: >-
      Write the last chapter, at least 1,000 words long. In a winter fog the horn fails while a ferry is in the sound,
      and the keeper has only the piano. Tell it from the bridge of the ferry.
