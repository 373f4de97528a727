/** Saves a conversation as Markdown, as a web page or as JSON lines. */
@NullMarked
package dev.sessioncontrol.history;

import org.jspecify.annotations.NullMarked;
