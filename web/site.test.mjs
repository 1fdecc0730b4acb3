// The built site, served from localhost and played in headless Chromium. scripts/test-web runs this.
// The player is found as a user finds it: by its colour on the screen.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const PLAYER = [0xff, 0xd9, 0x3b];
const WINDOW = { width: 900, height: 500 };
// The picture, without the bars and the panel.
const STAGE = { x: 0, y: 50, width: 585, height: 400 };
const CAVE = "#..........#\n#..........#\n#..........#\n#.........P#\n############\n";

const { SITE, CHROMIUM } = process.env;
const files = new Map(readdirSync(SITE).map((name) => [name, readFileSync(join(SITE, name))]));
// Under a folder, as on a project's pages.
const server = createServer((request, response) => {
  const name = request.url.replace("/ressort/", "") || "index.html";
  response.writeHead(files.has(name) ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "" });
  response.end(files.get(name));
});
let browser;

before(async () => {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  browser = await chromium.launch({ executablePath: CHROMIUM });
});

after(async () => {
  await browser?.close();
  server.close();
});

async function visit(link, play) {
  const page = await browser.newPage({ viewport: WINDOW });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}/ressort/${link}`);
    await page.waitForSelector("#status", { state: "detached" });
    await play(page);
  } finally {
    await page.close();
    assert.deepEqual(errors, []);
  }
}

// The middle of the player's pixels; not a number if there are none.
async function findPlayer(page) {
  const png = (await page.screenshot({ clip: STAGE })).toString("base64");
  return page.evaluate(async ([png, color]) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let [x, y, count] = [0, 0, 0];
    for (let at = 0; at < data.length / 4; at++) {
      if (color.every((value, channel) => data[4 * at + channel] === value)) {
        [x, y, count] = [x + (at % image.width), y + Math.floor(at / image.width), count + 1];
      }
    }
    return { x: x / count, y: y / count };
  }, [png, PLAYER]);
}

async function until(what, look, isSo) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; ) {
    const seen = await look();
    if (isSo(seen)) return seen;
  }
  assert.fail(`never saw ${what}`);
}

const seePlayer = (page, what, isSo) => until(what, () => findPlayer(page), isSo);
const seeTitle = (page, name) =>
  until(`the title of ${name}`, () => page.title(), (it) => it.toLowerCase().startsWith(name));

test("the site is under 3 MB compressed, and uses SIMD", () => {
  const bytes = [...files.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  console.log(`${bytes} bytes compressed`);
  assert.ok(bytes < 3e6 || process.env.UNOPTIMISED);
  // The bytes of f32x4.mul, which by chance would come up about once.
  const multiplications = files.get("ressort_bg.wasm").toString("latin1").split("\xfd\xe6\x01");
  assert.ok(multiplications.length > 100);
});

test("keys move the character", () =>
  visit("#platformer", async (page) => {
    const start = await seePlayer(page, "the player", ({ x }) => x > 0);
    await page.keyboard.down("ArrowRight");
    const right = await seePlayer(page, "it go right", ({ x }) => x > start.x + 40);
    await page.keyboard.up("ArrowRight");
    await page.keyboard.down("KeyA");
    await seePlayer(page, "it go left", ({ x }) => x < right.x - 20);
  }));

test("each scene has its own link", () =>
  visit("", async (page) => {
    await seeTitle(page, "showcase");
    await page.evaluate(() => (location.hash = "cloth"));
    await seeTitle(page, "cloth");
    await page.goBack();
    await seeTitle(page, "showcase");
  }));

test("a level that is dropped on the page is played", () =>
  visit("#cloth", async (page) => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "<b>cave.txt"));
      return transfer;
    }, CAVE);
    await page.dispatchEvent("canvas", "drop", { dataTransfer });
    await seeTitle(page, "<b>cave");
    await seePlayer(page, "the player on the right", ({ x }) => x > 0.8 * STAGE.width);
  }));
