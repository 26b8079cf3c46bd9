// Formgrader's lists can only write "score / maximum". Put in the words that a row has for a column.
for (const View of Object.values(window).filter(isRowView)) {
  const draw = View.prototype.render;
  View.prototype.render = function () {
    draw.call(this);
    for (const [column, words] of Object.entries(this.model.get("shown") ?? {})) {
      const name = column.replace("_", "-");
      this.$(`.${name}, .avg-${name}`).text(words);
    }
    this.$(".score, .avg-score, .status").attr("title", (this.model.get("why") ?? []).join("\n"));
  };
}

function isRowView(value) {
  return typeof value === "function" && value.prototype instanceof Backbone.View;
}
