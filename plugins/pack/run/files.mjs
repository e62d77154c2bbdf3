// Decides whether a call may read or write a file that a pattern is for.
import { existsSync, readdirSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { escape, readings, simpleCommands, split, withFolder, withValue } from "./words.mjs"

export function takesFiles(pattern, files, cwd, project) {
  const { takes } = readPattern(pattern, project)
  return files.some((file) => takes(path.resolve(cwd, withFolder(file, cwd))))
}

// takesSearch reports whether a search is narrowed to a pattern's files. One for all files of a type is not.
export function takesSearch(pattern, globs, folder, project) {
  const own = path.posix.basename(pattern)
  return globs.flatMap(alternatives).some((search) => {
    const name = path.posix.basename(search)
    const letters = name.replace(/[*?]/g, "")
    const isWide = letters === "" || letters === "." || name.startsWith("*.") && letters !== own
    return takesFiles(pattern, [search], folder, project) || !isWide && glob(name).test(own.replaceAll("*", ""))
  })
}

const anyOf = (...names) => new RegExp(`\\b(?:${names.join(" ").replaceAll(" ", "|")})\\b`, "i")
const removers = "rm mv remove-item ri del erase rd rmdir move-item mi move rename-item ren rni"
const copiers = "cp ln install rsync copy-item cpi copy"
const removes = anyOf(removers)
const writes = anyOf(removers, copiers, "shred tee touch truncate unlink dd curl wget delete checkout restore",
  "(?:clear|set|add)-content out-file new-item invoke-webrequest iwr invoke-restmethod irm")
const writesByOption = /\b(?:sed|perl)\b.*\s-\S*i|\bsort\b.*\s--?o|\s(?:--write|--fix|-w)\b/is
const entersFolder = /(?:\b(?:cd|pushd|chdir|sl|set-location|push-location)|\s-C)[ \t]+([^\s;&|()]+)/gi
const copy = new RegExp(`${anyOf("mv move-item", copiers).source}([^;&|\\n<>]*)`, "gi")
const joinsPaths = anyOf(removers, copiers, "cd pushd chdir sl location find xargs env sudo C")
const seesOnlyNames = ["cd", "echo", "ls", "mkdir", "rm", "touch"]
const afterVariable = /^.*(?:\$\w*|[)}`])\//s
const mostFolders = 8
const longestPath = 1024

// fileInLine returns the path of a pattern's file that a line for the shell may read or edit, or nothing.
export function fileInLine(tool, pattern, line, cwd, project) {
  const { takes, holds, segments } = readPattern(pattern, project)
  const texts = readings(line)
  const text = texts.join("\n")
  const folders = [cwd]
  for (const [, folder] of [...texts[0].matchAll(entersFolder)].slice(0, mostFolders)) {
    folders.unshift(path.resolve(folders[0], withFolder(folder, cwd)))
  }
  const named = [...namesIn(tool, line, texts), ...tool === "Edit" ? copiesIn(texts[0]) : []]
  const names = new Set(named.map((name) => withFolder(name, cwd)))
  const files = [...names].flatMap((name) => folders.flatMap((folder) => onDisk(path.resolve(folder, name))))
  let found = files.filter(takes)
  if (found.length === 0 && tool === "Edit" && removes.test(text)) found = files.filter(holds)
  if (found.length === 0 && (/[$`]/.test(line) || joinsPaths.test(text))) {
    // The line may put a path together, so it is enough that each part of the pattern stands somewhere.
    const parts = [cwd, ...split(text)].flatMap((word) => word.split(/[/\\]/))
    const isNamed = (file) => segments.at(-1)?.test(path.basename(file))
    if (segments.every((segment) => parts.some((part) => segment.test(part)))) found = files.filter(isNamed)
  }
  if (tool === "Read" && /\s(?:--include|--i?glob|-g)/.test(text)) {
    const searches = named.filter((name) => takesSearch(pattern, [name], cwd, project))
    const picked = searches.flatMap((search) => entriesOf(cwd).filter((entry) => glob(search).test(entry)))
    const here = (name) => path.join(cwd, name)
    found.push(...picked.map(here).filter(takes), ...searches.map(here))
  }
  return found.find((file) => existsSync(file)) ?? found[0]
}

// namesIn lists the words of a line that may name a file which it reads or edits.
function namesIn(tool, line, texts) {
  const mayWrite = (text) => writes.test(text) || writesByOption.test(text)
  const applies = (words) => (tool === "Edit" ? mayWrite(words.join(" ")) : !seesOnlyNames.includes(words[0]))
  let words = simpleCommands(line)?.filter(applies).flatMap((command) => command.slice(1))
  if (!words) {
    // After a variable, the target of a redirection may be any word of the line.
    const onlyTargets = tool === "Edit" && !texts.some(mayWrite) && !/>[|&\s]*\S*[$`]/.test(line)
    const withSpaces = (text) => [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'|(?:\\ |[^\s;&|<>])+/g)]
      .map(([word, double, single]) => double ?? single ?? word.replaceAll("\\ ", " ").replace(/['"]/g, ""))
    const wordsIn = (text) => [...withSpaces(text).flatMap(alternatives), ...split(text)]
    const targets = (text) => text.match(/>[|&\s]*(?:"[^"\n]*"|'[^'\n]*'|\\ |[^\s;&|<>])+/g) ?? []
    words = [line, ...texts].flatMap((text) => (onlyTargets ? targets(text) : text)).flatMap(wordsIn)
  }
  // A path may stand within a word, as in "@a", "HEAD:a", "$ROOT/a" or the code of a script.
  const inner = (word) => [word.replace(/^.*[=@:]/s, ""), word.replace(afterVariable, "./"), ...word.split(/['"]/)]
  return [...new Set(words)].flatMap(withValue).flatMap((word) => [word, ...inner(word)])
    .filter((word) => word !== "" && word.length <= longestPath)
}

// copiesIn lists the files that a line makes if it copies or moves them into a folder.
function copiesIn(text) {
  return [...text.matchAll(copy)].flatMap(([, rest]) => {
    const words = split(rest)
    return words.slice(0, -1).map((source) => `${words.at(-1)}/${path.basename(source)}`)
  })
}

// onDisk returns a path, and the files that a shell would put in its place.
function onDisk(file) {
  if (!/[*?[]/.test(file) || path.dirname(file) === file) return [file]
  const name = path.basename(file)
  const expression = glob(name)
  const matches = (entry) => expression.test(entry) && (name.startsWith(".") || !entry.startsWith("."))
  return onDisk(path.dirname(file)).flatMap((folder) => {
    return [...entriesOf(folder).filter(matches), name].map((entry) => path.join(folder, entry))
  })
}

function entriesOf(folder) {
  try {
    return readdirSync(folder)
  } catch {
    return [] // A shell passes over a folder that it cannot read.
  }
}

// readPattern reads a pattern as .gitignore would, in the project's root. After "//" it is an absolute path.
function readPattern(pattern, project) {
  const clean = path.posix.normalize(pattern.replace(/^~\//, "/")).replace(/^\/|\/$/g, "")
  const isAnchored = pattern.replace(/\/$/, "").includes("/")
  const expression = glob(isAnchored ? clean : `**/${clean}`)
  const inCheckout = path.relative(checkoutOf(project) ?? project, project)
  function rootsFor(file) {
    if (pattern.startsWith("//")) return [path.parse(file).root]
    if (pattern.startsWith("~/")) return [homedir(), real(homedir())]
    // A pattern holds in the project's other worktrees too.
    const checkout = isAnchored && checkoutOf(file)
    return checkout ? [project, real(project), path.join(checkout, inCheckout)] : [project, real(project)]
  }
  // Folders are often links, so a path counts both as written and as resolved.
  const spellings = (file) => [file, real(file)].flatMap((place) => {
    return rootsFor(place).map((root) => path.relative(root, place).replaceAll(path.sep, "/"))
  })
  return {
    takes: (file) => spellings(file).some((name) => expression.test(name)),
    // holds reports whether the pattern's files lie in a folder.
    holds: (folder) => isAnchored && spellings(folder).some((name) => name === "" || clean.startsWith(name + "/")),
    segments: clean.split("/").filter((segment) => segment !== "**" && segment !== "..").map(glob),
  }
}

const mostAlternatives = 256

// alternatives returns a text for each choice in its braces.
function alternatives(text) {
  const texts = [text]
  for (let i = 0; i < texts.length && texts.length < mostAlternatives;) {
    const braces = /(?<![\\$])\{([^{}]*)\}/.exec(texts[i])
    const choose = (choice) => texts[i].replace(braces[0], () => choice)
    if (braces) texts.splice(i, 1, ...braces[1].split(",", mostAlternatives).map(choose))
    else i++
  }
  return texts
}

// glob matches a file, or a folder that holds it. It ignores case where the usual disk does.
function glob(pattern) {
  const spell = (text) => text.replace(/\*\*\/|\/\*\*$|\*+|\[[^\]]+\]|\\?./gs, (part) => {
    if (part === "**/") return "(.*/)?"
    if (part === "/**") return ""
    if (part[0] === "*") return "[^/]*"
    if (part === "?") return "[^/]"
    if (part.length > 2 && part[0] === "[") return isClass(part) ? part.replace("[!", "[^") : "[^/]"
    return escape(part.at(-1))
  })
  const flags = ["darwin", "win32"].includes(process.platform) ? "si" : "s"
  return new RegExp(`^(?:${alternatives(pattern).map(spell).join("|")})(/.*)?$`, flags)
}

// isClass is false for brackets that JavaScript would refuse or misread, which a line may well have.
function isClass(text) {
  return !/[\\:]/.test(text) && [...text.matchAll(/(?=(.)-([^\]]))/gs)].every(([, from, to]) => from <= to)
}

// remembered keeps a function's results, since a long line asks about the same folders many times.
function remembered(work) {
  const results = new Map()
  return (file) => (results.has(file) ? results : results.set(file, work(file))).get(file)
}

// real follows the links in as much of a path as exists.
const real = remembered((file) => {
  if (existsSync(file)) return realpathSync(file)
  return path.dirname(file) === file ? file : path.join(real(path.dirname(file)), path.basename(file))
})

export const checkoutOf = remembered((folder) => {
  if (path.dirname(folder) === folder) return undefined
  return existsSync(path.join(folder, ".git")) ? folder : checkoutOf(path.dirname(folder))
})
