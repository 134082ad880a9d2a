description: A log that doubles on every turn, with the prompt cache defeated, so each turn prefills all of it.
system: You help a maintenance planner to read a factory's repair log. Answer briefly, from the log alone.
cache: off
max_tokens: 64
turns:
  - user: |
      Job 1: the door seal of mixer 8 showed a crack. It was patched until the weekend. The line stood for 223 minutes.
      Job 2: the air hose of compressor 3 showed a crack. It was patched until the weekend. The line stood for 208 minutes.
      Job 3: the oil filter of press 8 tripped twice. It was cleaned and refitted. The line stood for 28 minutes.
      Job 4: the main fuse of lathe 7 showed a crack. It was patched until the weekend. The line stood for 171 minutes.
      Job 5: the oil filter of saw 1 was leaking. It was replaced from stock. The line stood for 14 minutes.
      Job 6: the coolant pump of compressor 1 showed a crack. It was adjusted and tested. The line stood for 117 minutes.
      Job 7: the air hose of compressor 9 made a grinding noise. It was adjusted and tested. The line stood for 132 minutes.
      Job 8: the bearing of press 8 tripped twice. A new one is on order. The line stood for 146 minutes.
      Job 9: the drive belt of boiler 6 made a grinding noise. It was patched until the weekend. The line stood for 78 minutes.
      Job 10: the bearing of press 2 had seized. It was replaced from stock. The line stood for 221 minutes.
      Job 11: the pressure valve of grinder 2 ran hot. It was replaced from stock. The line stood for 59 minutes.
      Job 12: the coolant pump of lathe 8 had seized. A new one is on order. The line stood for 112 minutes.
      Job 13: the drive belt of saw 4 tripped twice. It was adjusted and tested. The line stood for 27 minutes.
      Job 14: the pressure valve of hoist 1 had seized. It was replaced from stock. The line stood for 39 minutes.

      Here is this week's log. Which kinds of fault does it show?
    reply: "It shows ordinary wear: parts that ran hot, leaked or worked loose, spread over several machines."
  - user: |
      Job 15: the coolant pump of press 1 ran hot. A new one is on order. The line stood for 209 minutes.
      Job 16: the door seal of conveyor 9 made a grinding noise. A new one is on order. The line stood for 135 minutes.
      Job 17: the coolant pump of conveyor 7 had seized. It was replaced from stock. The line stood for 106 minutes.
      Job 18: the fan motor of compressor 1 tripped twice. It was patched until the weekend. The line stood for 82 minutes.
      Job 19: the bearing of compressor 3 had seized. It was patched until the weekend. The line stood for 169 minutes.
      Job 20: the air hose of press 1 had worked loose. It was cleaned and refitted. The line stood for 118 minutes.
      Job 21: the pressure valve of lathe 6 tripped twice. A new one is on order. The line stood for 23 minutes.
      Job 22: the drive belt of press 4 made a grinding noise. It was replaced from stock. The line stood for 158 minutes.
      Job 23: the limit switch of hoist 8 had worked loose. It was patched until the weekend. The line stood for 128 minutes.
      Job 24: the air hose of conveyor 7 had worked loose. It was cleaned and refitted. The line stood for 84 minutes.
      Job 25: the coolant pump of saw 4 made a grinding noise. It was cleaned and refitted. The line stood for 194 minutes.
      Job 26: the main fuse of compressor 7 showed a crack. It was patched until the weekend. The line stood for 25 minutes.
      Job 27: the fan motor of lathe 2 was leaking. It was replaced from stock. The line stood for 136 minutes.
      Job 28: the pressure valve of compressor 7 tripped twice. A new one is on order. The line stood for 215 minutes.
      Job 29: the air hose of oven 5 had worked loose. It was replaced from stock. The line stood for 37 minutes.
      Job 30: the coolant pump of oven 9 was leaking. It was adjusted and tested. The line stood for 59 minutes.
      Job 31: the coolant pump of lathe 2 tripped twice. A new one is on order. The line stood for 119 minutes.
      Job 32: the coolant pump of lathe 1 had worked loose. It was adjusted and tested. The line stood for 99 minutes.
      Job 33: the main fuse of saw 3 was leaking. It was adjusted and tested. The line stood for 40 minutes.
      Job 34: the door seal of hoist 9 had worked loose. It was patched until the weekend. The line stood for 13 minutes.
      Job 35: the bearing of oven 6 tripped twice. It was replaced from stock. The line stood for 10 minutes.
      Job 36: the air hose of press 8 was leaking. It was adjusted and tested. The line stood for 86 minutes.
      Job 37: the oil filter of press 2 showed a crack. It was patched until the weekend. The line stood for 99 minutes.
      Job 38: the bearing of conveyor 6 was badly worn. It was replaced from stock. The line stood for 180 minutes.
      Job 39: the door seal of press 7 ran hot. A new one is on order. The line stood for 151 minutes.
      Job 40: the bearing of saw 7 had seized. It was patched until the weekend. The line stood for 8 minutes.
      Job 41: the air hose of press 2 was leaking. It was replaced from stock. The line stood for 70 minutes.
      Job 42: the fan motor of hoist 7 showed a crack. A new one is on order. The line stood for 123 minutes.
      Job 43: the main fuse of press 9 ran hot. It was adjusted and tested. The line stood for 158 minutes.
      Job 44: the drive belt of oven 1 made a grinding noise. It was replaced from stock. The line stood for 132 minutes.

      Here are two more weeks. Which parts should we keep in stock?
    reply: "Keep those that were replaced or had to be ordered more than once, starting with any that stopped a line for hours."
  - user: |
      Job 45: the air hose of oven 5 ran hot. It was adjusted and tested. The line stood for 82 minutes.
      Job 46: the oil filter of saw 4 had worked loose. It was adjusted and tested. The line stood for 173 minutes.
      Job 47: the door seal of oven 4 was badly worn. A new one is on order. The line stood for 175 minutes.
      Job 48: the pressure valve of compressor 7 made a grinding noise. It was cleaned and refitted. The line stood for 103 minutes.
      Job 49: the coolant pump of saw 6 made a grinding noise. It was cleaned and refitted. The line stood for 39 minutes.
      Job 50: the door seal of hoist 1 was leaking. It was adjusted and tested. The line stood for 215 minutes.
      Job 51: the oil filter of press 8 showed a crack. It was adjusted and tested. The line stood for 59 minutes.
      Job 52: the fan motor of grinder 9 showed a crack. It was adjusted and tested. The line stood for 188 minutes.
      Job 53: the air hose of oven 6 was leaking. It was replaced from stock. The line stood for 76 minutes.
      Job 54: the air hose of lathe 5 was badly worn. It was adjusted and tested. The line stood for 171 minutes.
      Job 55: the air hose of lathe 3 had seized. A new one is on order. The line stood for 53 minutes.
      Job 56: the bearing of boiler 4 had worked loose. It was replaced from stock. The line stood for 166 minutes.
      Job 57: the drive belt of oven 2 was badly worn. It was replaced from stock. The line stood for 180 minutes.
      Job 58: the coolant pump of compressor 8 tripped twice. It was cleaned and refitted. The line stood for 187 minutes.
      Job 59: the bearing of oven 9 ran hot. It was cleaned and refitted. The line stood for 62 minutes.
      Job 60: the pressure valve of hoist 9 had worked loose. A new one is on order. The line stood for 222 minutes.
      Job 61: the coolant pump of press 7 had seized. It was cleaned and refitted. The line stood for 120 minutes.
      Job 62: the door seal of compressor 1 had seized. It was patched until the weekend. The line stood for 150 minutes.
      Job 63: the main fuse of hoist 8 was badly worn. It was cleaned and refitted. The line stood for 30 minutes.
      Job 64: the drive belt of compressor 4 had seized. It was replaced from stock. The line stood for 84 minutes.
      Job 65: the main fuse of hoist 5 ran hot. It was adjusted and tested. The line stood for 134 minutes.
      Job 66: the drive belt of lathe 8 was badly worn. It was patched until the weekend. The line stood for 112 minutes.
      Job 67: the pressure valve of oven 1 made a grinding noise. It was replaced from stock. The line stood for 114 minutes.
      Job 68: the bearing of conveyor 9 was badly worn. It was cleaned and refitted. The line stood for 125 minutes.
      Job 69: the oil filter of mixer 9 showed a crack. A new one is on order. The line stood for 153 minutes.
      Job 70: the drive belt of compressor 8 tripped twice. It was patched until the weekend. The line stood for 168 minutes.
      Job 71: the oil filter of mixer 9 tripped twice. It was adjusted and tested. The line stood for 176 minutes.
      Job 72: the fan motor of saw 4 tripped twice. It was cleaned and refitted. The line stood for 144 minutes.
      Job 73: the main fuse of boiler 8 made a grinding noise. A new one is on order. The line stood for 142 minutes.
      Job 74: the drive belt of mixer 1 had seized. It was replaced from stock. The line stood for 142 minutes.
      Job 75: the bearing of mixer 7 was leaking. A new one is on order. The line stood for 28 minutes.
      Job 76: the oil filter of press 9 showed a crack. A new one is on order. The line stood for 240 minutes.
      Job 77: the fan motor of boiler 4 showed a crack. A new one is on order. The line stood for 37 minutes.
      Job 78: the limit switch of grinder 8 was badly worn. It was replaced from stock. The line stood for 54 minutes.
      Job 79: the fan motor of saw 1 tripped twice. It was cleaned and refitted. The line stood for 184 minutes.
      Job 80: the bearing of lathe 4 had worked loose. It was cleaned and refitted. The line stood for 8 minutes.
      Job 81: the pressure valve of hoist 6 made a grinding noise. It was patched until the weekend. The line stood for 132 minutes.
      Job 82: the drive belt of oven 2 tripped twice. It was cleaned and refitted. The line stood for 184 minutes.
      Job 83: the main fuse of grinder 1 had seized. A new one is on order. The line stood for 216 minutes.
      Job 84: the main fuse of saw 3 made a grinding noise. It was patched until the weekend. The line stood for 168 minutes.
      Job 85: the coolant pump of mixer 4 had worked loose. It was cleaned and refitted. The line stood for 239 minutes.
      Job 86: the limit switch of conveyor 6 was badly worn. It was cleaned and refitted. The line stood for 60 minutes.
      Job 87: the coolant pump of press 3 made a grinding noise. It was cleaned and refitted. The line stood for 191 minutes.
      Job 88: the drive belt of boiler 7 was leaking. A new one is on order. The line stood for 218 minutes.
      Job 89: the fan motor of mixer 3 made a grinding noise. A new one is on order. The line stood for 165 minutes.
      Job 90: the bearing of press 4 was badly worn. It was adjusted and tested. The line stood for 34 minutes.
      Job 91: the main fuse of hoist 9 made a grinding noise. It was replaced from stock. The line stood for 128 minutes.
      Job 92: the drive belt of lathe 1 showed a crack. It was cleaned and refitted. The line stood for 53 minutes.
      Job 93: the oil filter of press 4 had worked loose. It was cleaned and refitted. The line stood for 77 minutes.
      Job 94: the drive belt of saw 1 had worked loose. A new one is on order. The line stood for 24 minutes.
      Job 95: the drive belt of hoist 7 showed a crack. A new one is on order. The line stood for 136 minutes.
      Job 96: the limit switch of grinder 4 was badly worn. It was replaced from stock. The line stood for 167 minutes.
      Job 97: the bearing of compressor 3 had seized. A new one is on order. The line stood for 97 minutes.
      Job 98: the limit switch of grinder 4 had worked loose. It was replaced from stock. The line stood for 136 minutes.
      Job 99: the bearing of hoist 2 had seized. It was patched until the weekend. The line stood for 158 minutes.
      Job 100: the coolant pump of mixer 6 tripped twice. It was adjusted and tested. The line stood for 238 minutes.
      Job 101: the drive belt of conveyor 7 had worked loose. It was adjusted and tested. The line stood for 230 minutes.
      Job 102: the main fuse of hoist 7 had worked loose. A new one is on order. The line stood for 57 minutes.
      Job 103: the oil filter of press 6 tripped twice. A new one is on order. The line stood for 30 minutes.
      Job 104: the bearing of hoist 1 made a grinding noise. It was adjusted and tested. The line stood for 175 minutes.

      Here is the following month. Which repairs are likely to come back?
    reply: "Those that were only patched until the weekend, and those where a worn or cracked part was cleaned and refitted."
  - user: |
      Job 105: the pressure valve of hoist 4 had seized. It was patched until the weekend. The line stood for 51 minutes.
      Job 106: the main fuse of press 7 showed a crack. It was cleaned and refitted. The line stood for 184 minutes.
      Job 107: the drive belt of grinder 1 was leaking. It was patched until the weekend. The line stood for 32 minutes.
      Job 108: the coolant pump of boiler 8 had seized. It was patched until the weekend. The line stood for 17 minutes.
      Job 109: the coolant pump of grinder 1 was leaking. It was adjusted and tested. The line stood for 69 minutes.
      Job 110: the pressure valve of hoist 9 had seized. It was patched until the weekend. The line stood for 150 minutes.
      Job 111: the drive belt of oven 2 ran hot. A new one is on order. The line stood for 45 minutes.
      Job 112: the fan motor of oven 3 showed a crack. It was patched until the weekend. The line stood for 161 minutes.
      Job 113: the air hose of lathe 7 showed a crack. A new one is on order. The line stood for 77 minutes.
      Job 114: the main fuse of grinder 5 was badly worn. It was patched until the weekend. The line stood for 78 minutes.
      Job 115: the door seal of boiler 9 tripped twice. It was adjusted and tested. The line stood for 11 minutes.
      Job 116: the bearing of compressor 1 had worked loose. A new one is on order. The line stood for 198 minutes.
      Job 117: the fan motor of lathe 6 had seized. It was replaced from stock. The line stood for 153 minutes.
      Job 118: the limit switch of press 4 had seized. A new one is on order. The line stood for 69 minutes.
      Job 119: the coolant pump of lathe 9 was leaking. A new one is on order. The line stood for 41 minutes.
      Job 120: the coolant pump of saw 2 ran hot. It was patched until the weekend. The line stood for 111 minutes.
      Job 121: the door seal of press 4 ran hot. It was adjusted and tested. The line stood for 140 minutes.
      Job 122: the oil filter of press 6 showed a crack. It was cleaned and refitted. The line stood for 175 minutes.
      Job 123: the fan motor of oven 5 had seized. It was adjusted and tested. The line stood for 204 minutes.
      Job 124: the main fuse of conveyor 5 had worked loose. It was cleaned and refitted. The line stood for 128 minutes.
      Job 125: the drive belt of mixer 5 was badly worn. It was adjusted and tested. The line stood for 74 minutes.
      Job 126: the air hose of saw 4 tripped twice. It was cleaned and refitted. The line stood for 53 minutes.
      Job 127: the coolant pump of mixer 4 ran hot. It was replaced from stock. The line stood for 7 minutes.
      Job 128: the pressure valve of boiler 7 ran hot. It was patched until the weekend. The line stood for 14 minutes.
      Job 129: the drive belt of compressor 9 tripped twice. It was replaced from stock. The line stood for 198 minutes.
      Job 130: the drive belt of conveyor 9 made a grinding noise. It was adjusted and tested. The line stood for 128 minutes.
      Job 131: the door seal of hoist 4 was badly worn. It was adjusted and tested. The line stood for 131 minutes.
      Job 132: the oil filter of press 2 showed a crack. It was patched until the weekend. The line stood for 219 minutes.
      Job 133: the coolant pump of oven 7 tripped twice. A new one is on order. The line stood for 212 minutes.
      Job 134: the oil filter of hoist 3 was badly worn. It was adjusted and tested. The line stood for 145 minutes.
      Job 135: the oil filter of grinder 6 was leaking. A new one is on order. The line stood for 229 minutes.
      Job 136: the limit switch of press 9 was leaking. A new one is on order. The line stood for 149 minutes.
      Job 137: the air hose of oven 8 tripped twice. It was replaced from stock. The line stood for 24 minutes.
      Job 138: the pressure valve of compressor 2 tripped twice. A new one is on order. The line stood for 190 minutes.
      Job 139: the limit switch of boiler 3 made a grinding noise. It was adjusted and tested. The line stood for 173 minutes.
      Job 140: the limit switch of hoist 2 was badly worn. A new one is on order. The line stood for 150 minutes.
      Job 141: the air hose of boiler 8 tripped twice. A new one is on order. The line stood for 86 minutes.
      Job 142: the coolant pump of grinder 9 made a grinding noise. It was replaced from stock. The line stood for 97 minutes.
      Job 143: the limit switch of lathe 6 had seized. It was patched until the weekend. The line stood for 104 minutes.
      Job 144: the coolant pump of saw 6 had seized. It was patched until the weekend. The line stood for 44 minutes.
      Job 145: the air hose of saw 3 had worked loose. It was replaced from stock. The line stood for 199 minutes.
      Job 146: the door seal of boiler 1 made a grinding noise. It was patched until the weekend. The line stood for 19 minutes.
      Job 147: the main fuse of conveyor 5 ran hot. A new one is on order. The line stood for 21 minutes.
      Job 148: the air hose of mixer 5 was leaking. It was adjusted and tested. The line stood for 25 minutes.
      Job 149: the pressure valve of press 6 was leaking. It was replaced from stock. The line stood for 167 minutes.
      Job 150: the oil filter of press 7 made a grinding noise. It was cleaned and refitted. The line stood for 130 minutes.
      Job 151: the main fuse of hoist 8 had seized. It was adjusted and tested. The line stood for 91 minutes.
      Job 152: the limit switch of conveyor 8 showed a crack. It was patched until the weekend. The line stood for 211 minutes.
      Job 153: the drive belt of saw 1 had seized. It was adjusted and tested. The line stood for 223 minutes.
      Job 154: the bearing of grinder 2 showed a crack. It was patched until the weekend. The line stood for 168 minutes.
      Job 155: the bearing of mixer 6 ran hot. It was replaced from stock. The line stood for 112 minutes.
      Job 156: the fan motor of conveyor 4 had worked loose. A new one is on order. The line stood for 180 minutes.
      Job 157: the oil filter of hoist 4 had seized. A new one is on order. The line stood for 140 minutes.
      Job 158: the pressure valve of boiler 1 showed a crack. It was adjusted and tested. The line stood for 192 minutes.
      Job 159: the drive belt of boiler 3 had worked loose. It was replaced from stock. The line stood for 197 minutes.
      Job 160: the door seal of lathe 8 ran hot. It was adjusted and tested. The line stood for 32 minutes.
      Job 161: the coolant pump of conveyor 6 made a grinding noise. It was patched until the weekend. The line stood for 65 minutes.
      Job 162: the air hose of oven 9 made a grinding noise. A new one is on order. The line stood for 52 minutes.
      Job 163: the pressure valve of grinder 3 tripped twice. It was patched until the weekend. The line stood for 214 minutes.
      Job 164: the main fuse of oven 5 showed a crack. A new one is on order. The line stood for 239 minutes.
      Job 165: the limit switch of mixer 2 showed a crack. It was cleaned and refitted. The line stood for 107 minutes.
      Job 166: the bearing of compressor 3 had seized. It was patched until the weekend. The line stood for 208 minutes.
      Job 167: the main fuse of boiler 1 made a grinding noise. It was replaced from stock. The line stood for 228 minutes.
      Job 168: the door seal of hoist 8 made a grinding noise. A new one is on order. The line stood for 160 minutes.
      Job 169: the oil filter of grinder 3 was badly worn. It was cleaned and refitted. The line stood for 71 minutes.
      Job 170: the main fuse of conveyor 5 ran hot. It was cleaned and refitted. The line stood for 151 minutes.
      Job 171: the oil filter of lathe 4 had worked loose. It was cleaned and refitted. The line stood for 26 minutes.
      Job 172: the limit switch of boiler 9 was leaking. A new one is on order. The line stood for 182 minutes.
      Job 173: the door seal of press 9 tripped twice. It was replaced from stock. The line stood for 207 minutes.
      Job 174: the coolant pump of grinder 4 was leaking. A new one is on order. The line stood for 58 minutes.
      Job 175: the bearing of mixer 7 showed a crack. It was cleaned and refitted. The line stood for 217 minutes.
      Job 176: the pressure valve of hoist 5 had seized. It was replaced from stock. The line stood for 147 minutes.
      Job 177: the pressure valve of oven 2 was badly worn. It was replaced from stock. The line stood for 180 minutes.
      Job 178: the oil filter of press 7 showed a crack. It was replaced from stock. The line stood for 172 minutes.
      Job 179: the door seal of lathe 7 showed a crack. It was cleaned and refitted. The line stood for 80 minutes.
      Job 180: the air hose of press 8 ran hot. It was cleaned and refitted. The line stood for 235 minutes.
      Job 181: the air hose of conveyor 5 had seized. It was patched until the weekend. The line stood for 196 minutes.
      Job 182: the pressure valve of hoist 7 was leaking. It was adjusted and tested. The line stood for 53 minutes.
      Job 183: the coolant pump of grinder 2 was badly worn. It was adjusted and tested. The line stood for 75 minutes.
      Job 184: the air hose of oven 6 showed a crack. A new one is on order. The line stood for 28 minutes.
      Job 185: the drive belt of conveyor 2 had worked loose. It was cleaned and refitted. The line stood for 51 minutes.
      Job 186: the coolant pump of grinder 1 showed a crack. It was patched until the weekend. The line stood for 185 minutes.
      Job 187: the drive belt of press 4 ran hot. It was cleaned and refitted. The line stood for 36 minutes.
      Job 188: the fan motor of grinder 2 was badly worn. A new one is on order. The line stood for 135 minutes.
      Job 189: the oil filter of compressor 3 had seized. A new one is on order. The line stood for 89 minutes.
      Job 190: the fan motor of saw 1 had seized. It was patched until the weekend. The line stood for 184 minutes.
      Job 191: the limit switch of compressor 9 ran hot. It was adjusted and tested. The line stood for 89 minutes.
      Job 192: the coolant pump of hoist 5 showed a crack. It was replaced from stock. The line stood for 147 minutes.
      Job 193: the fan motor of compressor 9 was badly worn. It was adjusted and tested. The line stood for 216 minutes.
      Job 194: the drive belt of saw 3 tripped twice. It was patched until the weekend. The line stood for 236 minutes.
      Job 195: the pressure valve of mixer 4 was badly worn. It was patched until the weekend. The line stood for 133 minutes.
      Job 196: the main fuse of conveyor 4 made a grinding noise. It was patched until the weekend. The line stood for 11 minutes.
      Job 197: the coolant pump of press 3 made a grinding noise. A new one is on order. The line stood for 152 minutes.
      Job 198: the fan motor of hoist 6 was leaking. It was adjusted and tested. The line stood for 73 minutes.
      Job 199: the door seal of press 8 had worked loose. It was cleaned and refitted. The line stood for 236 minutes.
      Job 200: the air hose of mixer 9 was leaking. It was patched until the weekend. The line stood for 239 minutes.
      Job 201: the pressure valve of conveyor 6 had worked loose. It was replaced from stock. The line stood for 216 minutes.
      Job 202: the bearing of boiler 6 made a grinding noise. It was patched until the weekend. The line stood for 97 minutes.
      Job 203: the oil filter of conveyor 9 was leaking. A new one is on order. The line stood for 13 minutes.
      Job 204: the fan motor of conveyor 3 tripped twice. A new one is on order. The line stood for 162 minutes.
      Job 205: the air hose of lathe 3 made a grinding noise. A new one is on order. The line stood for 124 minutes.
      Job 206: the bearing of conveyor 9 had seized. It was replaced from stock. The line stood for 150 minutes.
      Job 207: the fan motor of conveyor 6 had worked loose. It was adjusted and tested. The line stood for 67 minutes.
      Job 208: the air hose of hoist 1 ran hot. It was cleaned and refitted. The line stood for 108 minutes.
      Job 209: the door seal of saw 2 showed a crack. It was adjusted and tested. The line stood for 110 minutes.
      Job 210: the air hose of saw 7 tripped twice. A new one is on order. The line stood for 232 minutes.
      Job 211: the door seal of grinder 7 was leaking. It was patched until the weekend. The line stood for 34 minutes.
      Job 212: the main fuse of hoist 9 had seized. A new one is on order. The line stood for 236 minutes.
      Job 213: the bearing of hoist 1 tripped twice. It was patched until the weekend. The line stood for 235 minutes.
      Job 214: the fan motor of grinder 6 tripped twice. It was patched until the weekend. The line stood for 229 minutes.
      Job 215: the drive belt of compressor 2 showed a crack. It was cleaned and refitted. The line stood for 133 minutes.
      Job 216: the fan motor of lathe 8 was leaking. It was patched until the weekend. The line stood for 237 minutes.
      Job 217: the coolant pump of mixer 5 had seized. It was cleaned and refitted. The line stood for 230 minutes.
      Job 218: the drive belt of hoist 9 had seized. It was patched until the weekend. The line stood for 211 minutes.
      Job 219: the oil filter of compressor 7 was leaking. It was replaced from stock. The line stood for 30 minutes.
      Job 220: the main fuse of conveyor 2 showed a crack. It was replaced from stock. The line stood for 80 minutes.
      Job 221: the coolant pump of boiler 1 was badly worn. It was cleaned and refitted. The line stood for 21 minutes.
      Job 222: the door seal of oven 9 had seized. It was cleaned and refitted. The line stood for 96 minutes.
      Job 223: the air hose of compressor 1 tripped twice. It was replaced from stock. The line stood for 121 minutes.
      Job 224: the limit switch of boiler 6 showed a crack. It was cleaned and refitted. The line stood for 203 minutes.

      Here is the rest of the season. Write three recommendations for next year's maintenance plan.
