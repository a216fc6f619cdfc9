() => {
    const all = selector => [...document.querySelectorAll(selector)]
    const faults = []
    all("details").forEach(details => details.open = true)
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide")
    for (const box of all(".scroll").filter(box => box.scrollWidth > box.clientWidth + 1)) {
        const name = box.innerText.slice(0, 40)
        if (getComputedStyle(box).backgroundImage === "none") faults.push(`no cue: ${name}`)
        box.scrollLeft = box.scrollWidth
        const first = box.querySelector("td")?.getBoundingClientRect()
        const edge = box.getBoundingClientRect().left
        if (first && Math.abs(first.left - edge) > 1) faults.push(`names scroll away: ${name}`)
        if (first?.width > 0.6 * box.clientWidth) faults.push(`names hide the rest: ${name}`)
    }
    for (const image of all("img")) {
        const pixels = 8.5 * 96 / 72 * image.clientWidth / image.naturalWidth
        if (pixels < 10) faults.push(`text of ${pixels} pixels: ${image.alt}`)
    }
    return faults
}
