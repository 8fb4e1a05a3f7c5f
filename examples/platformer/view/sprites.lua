-- Every sprite, a letter a pixel. Characters face right.
local paint = require("view.paint")

-- stylua: ignore
local PALETTE = {
  k = 0x2b1d34, w = 0xfff6dc, y = 0xffd23f, Y = 0xe8962e, m = 0x7d6388, M = 0x5d4870, t = 0xe9cfb4, p = 0xff9aa8,
  r = 0xe5484d, R = 0xa32c48, c = 0x9ff3ff, C = 0x3fb8e8, B = 0x2a6fc9, o = 0xd39a5c, O = 0x96603c, g = 0x8fd94f,
  G = 0x3f9b4b, s = 0xc4cbdc, S = 0x7c84a3, v = 0xe59bff, V = 0x9b5de5,
}

local MOLE = [[
  .....kkkkk......
  ....kyywyyk.....
  ...kyywyyyykk...
  ...kyyyyyykwck..
  ..kYYYYYYYYkkk..
  ..kkmmmmmmmmk...
  ..kmmmmmwkmtkkk.
  ..kmmmmmkkttttpk
  ..kMmmmpmttttkk.
  .krrrrrrrrrkk...
  krRkMmmmtttk....
  .kkMmppmtttk....
  ..kMMmmmttmk....
]]

local BEETLE = [[
  ....kkkkkk....k.
  ..kkrwrrrrkk.k..
  .krrwrrkkrrrkk..
  .krkkrrkkrrkMMk.
  krrkkrrrrrrkwkMk
  krrrrrrrkrrkwkMk
  kRRRRRRRRRRkMMMk
  .kkkkkkkkkkkkkk.
]]

local WEASEL = [[
  ...........kk.k.
  kk........kYYkYk
  kYk.kkkkkkYYYYYk
  .kYkYYYYYYYYwkYk
  ..kYYYYYYYYYYttk
  ..kYYYYYYYttttpk
  ..kOttttttttkkk.
  ...kkkkkkkkk....
]]

local SWITCH = [[
  ....kkkkkk....
  ...kssssSSk...
  ..kssSSSSSSk..
  ..kkkkkkkkkk..
]]

local PLANS = {
  stand = MOLE .. "...kMMkkkMMk.... ...kppk.kpppk...",
  stride = MOLE .. ".kpMMkkkkkMMpk.. .kpkk.....kkpk..",
  step = MOLE .. "...kkMMMMkk..... .....kpppk......",
  leap = MOLE .. "..kpMkkkkMppk... ..kpk....kkk....",
  pick = "..kkk... .kssSk.. ..kkSSk. kkkkkSk. oooooSk. kkkkkSk. ..kkSSk. .kssSk.. ..kkk...",
  beetle = BEETLE .. "..k...k...k..... .k...k...k......",
  scuttle = BEETLE .. "..k...k...k..... ...k...k...k....",
  weasel = WEASEL .. "...kOk...kOk.... ...kkk...kkk....",
  bound = WEASEL .. ".kOkk.....kkOk.. .kk.........kk..",
  asleep = "....kkkkkk.kk... ..kkYYYYYYkYYk.. .kYYYYYYYYYYYYk. kYYOOOOYYYYkkYk. kYYYYYYOtttttpk. .kkkkkkkkkkkkk..",
  gem = "..kkkkk.. .kwcccCk. kwccccCBk kCCCCCBBk .kcCCBBk. ..kcCBk.. ...kCk... ....k....",
  switch_off = ".kk........... krwk.......... krrk.......... .kkok......... ...kok........ ....kok....... " .. SWITCH,
  switch_on = "...........kk. ..........kgwk ..........kggk .........kokk. ........kok... .......kok.... " .. SWITCH,
  sign = [[
    .kkkkkkkkkkkk.
    kooooooooooook
    koOOOoOOOOoook
    kooooooooooook
    koOOOOOoOOOook
    kooooooooooook
    kOOOOOOOOOOOOk
    .kkkkkOOkkkkk.
    .....koOk.....
    .....koOk.....
    .....koOk.....
  ]],
  exit = [[
    .......kkkkkkkk.......
    .....kkssSsssSskk.....
    ...kkSsssSsssSssSkk...
    ..kssSkkkkkkkkkkSssk..
    .ksssskooOooOookssssk.
    .kSSkkoooOkkOoookkSSk.
    kssskOoookyykoooOksssk
    kssskOookywyykooOksssk
    kSSSkOookyyyYkooOkSSSk
    kssskOoookYYkoooOksssk
    kssskOoooOkkOoooOksssk
    kSSSkOoooOooOoooOkSSSk
    kssskOoooOooOoooOksssk
    kssskOoooOooOoyyOksssk
    kSSSkOoooOooOoYYOkSSSk
    kssskOoooOooOoooOksssk
    kssskOoooOooOoooOksssk
    kSSSkOoooOooOoooOkSSSk
    kssskOoooOooOoooOksssk
    kssskOOOOOOOOOOOOksssk
  ]],
  tuft = "..g..g. g.g.g.. .gGgG.g ..GGGG.",
  daisy = ".w.. wyw. .w.. .G.g .GG. .G..",
  poppy = ".rr. rwrr .rR. ..G. gGG. ..G.",
  toadstool = "..rrr.. .rwrrr. rrrrwrR RRRRRRR ..wt... ..wt...",
  pebble = "..www.. .wwwws. sssSSSS",
  crystal = "...v.... ..vwV... ..vvV..v v.vvV.vV vVvvVvVV .VvvVVV.",
  glowcap = ".ccc.... cwccC... CCCCC.c. ..s..cCC ..s...s.",
  lantern = "...S... ...S... ...S... ...S... ..kkk.. .kSSSk. .kywyk. .kywyk. .kYyYk. ..kkk..",
  heart = ".rr.rr. rwrrrrr rrrrrrR .rrrrR. ..rrR.. ...R...",
}

local sprites = {}
for name, plan in pairs(PLANS) do
  sprites[name] = paint.sprite(plan, PALETTE)
end

return sprites
