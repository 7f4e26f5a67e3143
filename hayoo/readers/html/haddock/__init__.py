"""The steps that Haddock needs beyond what XPath can say."""
