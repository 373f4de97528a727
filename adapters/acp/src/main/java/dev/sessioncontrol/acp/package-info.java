/** The adapter for any agent that speaks the Agent Client Protocol. */
@NullMarked
package dev.sessioncontrol.acp;

import org.jspecify.annotations.NullMarked;
