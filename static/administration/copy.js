const button = document.getElementById("copy");
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("link").textContent);
  button.textContent = "Copied";
});
