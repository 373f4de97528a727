/** The adapter for GitHub Copilot CLI. */
@NullMarked
package dev.sessioncontrol.copilot;

import org.jspecify.annotations.NullMarked;
