package dev.sessioncontrol.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.history.internal.Document;
import dev.sessioncontrol.history.internal.MarkdownDocument;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.SplittableRandom;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;

/** Renders exports of made-up messages with a real CommonMark parser. */
class MarkdownPropertyTest {
  private static final List<String> PIECES =
      List.of(
          "\n",
          "\n",
          "\n",
          "\n\n",
          "\r",
          " ",
          "  ",
          "    ",
          "\t",
          "```",
          "\n```\n",
          "\n  ```\n",
          "````",
          "~~~",
          "`",
          "`",
          "`<x>`",
          "`<x>`",
          "\\",
          "- ",
          "> ",
          "1. ",
          "## ",
          "User",
          "word",
          "---",
          "===",
          "<x>",
          "<!--",
          "<pre",
          "[a]",
          "(",
          ")",
          ": u",
          "!",
          "|");

  @Test
  void noMessageReachesBeyondItself() throws IOException {
    SplittableRandom random = new SplittableRandom(Long.getLong("markdown.seed", 1));
    int unfenced = 0;
    for (int round = 0; round < Integer.getInteger("markdown.rounds", 20_000); round++) {
      String message =
          random
              .ints(random.nextInt(1, 12), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(joining());
      StringWriter markdown = new StringWriter();
      Document document = new MarkdownDocument(markdown);
      document.add(SessionEntry.builder(SessionEntry.Kind.ASSISTANT, message).build());
      document.add(SessionEntry.builder(SessionEntry.Kind.USER, "next [a]").build());
      String html =
          HtmlRenderer.builder()
              .build()
              .render(Parser.builder().build().parse(markdown.toString()));

      assertThat(html)
          .as(markdown::toString)
          .endsWith("\n<h2>User</h2>\n<p>next [a]</p>\n")
          .containsOnlyOnce("<h2>User</h2>")
          .doesNotContain("<x", "<!", "<img");
      unfenced += markdown.toString().startsWith("\n## Assistant\n\n" + message) ? 1 : 0;
    }
    assertThat(unfenced).as("messages that kept their own Markdown").isGreaterThan(2000);
  }
}
