# The standard objects of a new org, in the outline form of generator/import/describe/outline.ts.
# After a change, put this file's sha256 in source.yaml.
version: 1

everyObject:
  IsDeleted: boolean readonly
  CreatedDate LastModifiedDate SystemModstamp: datetime defaulted readonly
  CreatedById LastModifiedById: reference defaulted readonly to:User

sobjects:
  Account:
    keyPrefix: "001"
    fields:
      Name: string 255 required name
      Type: picklist 255 | Prospect, Customer - Direct, Customer - Channel, Channel Partner / Reseller, Installation Partner, Technology Partner, Other
      ParentId: reference to:Account as:ChildAccounts
      BillingStreet: textarea 255
      BillingCity: string 40
      BillingState BillingCountry: string 80
      BillingPostalCode: string 20
      BillingAddress: address readonly
      ShippingStreet: textarea 255
      ShippingCity: string 40
      ShippingState ShippingCountry: string 80
      ShippingPostalCode: string 20
      ShippingAddress: address readonly
      Phone Fax: phone 40
      AccountNumber: string 40
      Site: string 80
      Sic TickerSymbol: string 20
      Ownership: picklist 255 | Public, Private, Subsidiary, Other
      AccountSource: picklist 255 | Web, Phone Inquiry, Partner Referral, Purchased List, Other
      Industry: picklist 255 | Agriculture, Banking, Construction, Consulting, Education, Energy, Finance, Government, Healthcare, Insurance, Manufacturing, Media, Retail, Technology, Transportation, Other
      Rating: picklist 255 | Hot, Warm, Cold
      AnnualRevenue: currency
      NumberOfEmployees: int
      Website: url 255
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  Contact:
    keyPrefix: "003"
    fields:
      AccountId: reference to:Account as:Contacts cascade
      Salutation: picklist 40 | Mr., Ms., Mrs., Dr., Prof., Mx.
      FirstName: string 40
      LastName: string 80 required
      Name: string 121 required readonly name
      Title: string 128
      Email: email 80 lookup
      Department: string 80
      Phone Fax MobilePhone HomePhone OtherPhone: phone 40
      ReportsToId: reference to:Contact
      Birthdate: date
      HasOptedOutOfEmail DoNotCall: boolean
      MailingStreet: textarea 255
      MailingCity: string 40
      MailingState MailingCountry: string 80
      MailingPostalCode: string 20
      MailingAddress: address readonly
      OtherStreet: textarea 255
      OtherCity: string 40
      OtherState OtherCountry: string 80
      OtherPostalCode: string 20
      OtherAddress: address readonly
      LeadSource: picklist 255 | Web, Phone Inquiry, Partner Referral, Purchased List, Other
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  Lead:
    keyPrefix: 00Q
    fields:
      Salutation: picklist 40 | Mr., Ms., Mrs., Dr., Prof., Mx.
      FirstName: string 40
      LastName: string 80 required
      Name: string 121 required readonly name
      Title: string 128
      Email: email 80 lookup
      Company: string 255 required
      Status: picklist 255 defaulted | *Open - Not Contacted, Working - Contacted, Closed - Converted, Closed - Not Converted
      Phone Fax MobilePhone: phone 40
      HasOptedOutOfEmail DoNotCall: boolean
      IsConverted: boolean fixed
      ConvertedDate: date readonly
      ConvertedAccountId: reference readonly to:Account
      ConvertedContactId: reference readonly to:Contact
      ConvertedOpportunityId: reference readonly to:Opportunity
      Street: textarea 255
      City: string 40
      State Country: string 80
      PostalCode: string 20
      Address: address readonly
      LeadSource: picklist 255 | Web, Phone Inquiry, Partner Referral, Purchased List, Other
      Industry: picklist 255 | Agriculture, Banking, Construction, Consulting, Education, Energy, Finance, Government, Healthcare, Insurance, Manufacturing, Media, Retail, Technology, Transportation, Other
      Rating: picklist 255 | Hot, Warm, Cold
      AnnualRevenue: currency
      NumberOfEmployees: int
      Website: url 255
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  Opportunity:
    keyPrefix: "006"
    fields:
      AccountId: reference to:Account as:Opportunities cascade
      Name: string 120 required name lookup
      StageName: picklist 255 required | Prospecting, Qualification, Needs Analysis, Value Proposition, Id. Decision Makers, Perception Analysis, Proposal/Price Quote, Negotiation/Review, Closed Won, Closed Lost
      CloseDate: date required
      Amount: currency
      Probability: percent
      ExpectedRevenue: currency readonly
      IsClosed IsWon: boolean readonly
      ForecastCategory: picklist 40 defaulted readonly restricted | Omitted, *Pipeline, BestCase, Forecast, Closed
      ForecastCategoryName: picklist 255 restricted | Omitted, *Pipeline, Best Case, Commit, Closed
      Type: picklist 255 | Existing Customer - Upgrade, Existing Customer - Replacement, Existing Customer - Downgrade, New Customer
      NextStep: string 255
      CampaignId: reference to:Campaign as:Opportunities
      LeadSource: picklist 255 | Web, Phone Inquiry, Partner Referral, Purchased List, Other
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  OpportunityContactRole:
    keyPrefix: 00K
    cannot: [searchable]
    fields:
      OpportunityId: reference required fixed to:Opportunity as:OpportunityContactRoles cascade
      ContactId: reference required to:Contact as:OpportunityContactRoles cascade
      Role: picklist 255 | Business User, Decision Maker, Economic Buyer, Evaluator, Influencer, Other
      IsPrimary: boolean
  Case:
    keyPrefix: "500"
    fields:
      CaseNumber: string 30 counted name
      AccountId: reference to:Account as:Cases restrict
      ContactId: reference to:Contact as:Cases restrict
      AssetId: reference to:Asset as:Cases
      ParentId: reference to:Case as:Cases
      Subject: string 255
      Status: picklist 255 | *New, Working, Escalated, Closed
      Priority: picklist 255 | High, *Medium, Low
      Origin: picklist 255 | Phone, Email, Web
      Type: picklist 255 | Mechanical, Electrical, Electronic, Structural, Other
      Reason: picklist 255 | Installation, Equipment Complexity, Performance, Breakdown, Equipment Design, Feedback, Other
      SuppliedName SuppliedCompany: string 80
      SuppliedEmail: email 80
      SuppliedPhone: string 40
      IsEscalated: boolean
      IsClosed: boolean readonly
      ClosedDate: datetime readonly
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  CaseComment:
    keyPrefix: 00a
    fields:
      ParentId: reference required fixed to:Case as:CaseComments cascade
      CommentBody: textarea 4000
      IsPublished: boolean
  Task:
    keyPrefix: 00T
    fields:
      Subject: combobox 255 name
      WhoId: reference to:Contact,Lead as:Tasks cascade
      WhatId: reference to:Account,Opportunity,Case,Campaign,Contract,Asset,Product2 as:Tasks cascade
      AccountId: reference readonly to:Account
      ActivityDate: date
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
      Status: picklist 255 defaulted | *Not Started, In Progress, Completed, Waiting on someone else, Deferred
      Priority: picklist 255 defaulted | High, *Normal, Low
      TaskSubtype: picklist 40 fixed restricted | *Task, Email, Call
      IsClosed IsHighPriority: boolean readonly
      CompletedDateTime: datetime readonly
  Event:
    keyPrefix: 00U
    fields:
      Subject: combobox 255 name
      WhoId: reference to:Contact,Lead as:Events cascade
      WhatId: reference to:Account,Opportunity,Case,Campaign,Contract,Asset,Product2 as:Events cascade
      AccountId: reference readonly to:Account
      ActivityDate: date
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
      Location: string 255
      IsAllDayEvent: boolean
      StartDateTime EndDateTime ActivityDateTime: datetime
      DurationInMinutes: int
  Note:
    keyPrefix: "002"
    fields:
      ParentId: reference required fixed to:Account,Contact,Lead,Opportunity,Contract,Asset,Product2 as:Notes cascade
      Title: string 80 required name
      Body: textarea 32000 long
      IsPrivate: boolean
      OwnerId: reference defaulted to:User
  Campaign:
    keyPrefix: "701"
    fields:
      Name: string 80 required name lookup
      Type: picklist 255 | *Conference, Webinar, Trade Show, Email, Advertisement, Other
      Status: picklist 255 | *Planned, In Progress, Completed, Aborted
      StartDate EndDate: date
      ExpectedRevenue BudgetedCost ActualCost: currency
      IsActive: boolean
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  CampaignMember:
    keyPrefix: 00v
    cannot: [searchable]
    fields:
      CampaignId: reference required fixed to:Campaign as:CampaignMembers cascade
      LeadId: reference fixed to:Lead as:CampaignMembers cascade
      ContactId: reference fixed to:Contact as:CampaignMembers cascade
      Status: picklist 40 | *Sent, Responded
  Contract:
    keyPrefix: "800"
    fields:
      ContractNumber: string 30 counted name
      AccountId: reference required to:Account as:Contracts cascade
      Status: picklist 255 defaulted | *Draft, In Approval Process, Activated
      StartDate: date
      ContractTerm: int
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  Product2:
    keyPrefix: 01t
    fields:
      Name: string 255 required name lookup
      ProductCode ExternalId: string 255
      StockKeepingUnit: string 180
      Family: picklist 255 | None
      IsActive: boolean
      Description: textarea 4000
  Asset:
    keyPrefix: 02i
    fields:
      Name: string 255 required name lookup
      AccountId: reference to:Account as:Assets cascade
      ContactId: reference to:Contact as:Assets cascade
      Product2Id: reference to:Product2 as:Assets
      SerialNumber: string 80
      Status: picklist 255 | Shipped, Installed, Registered, Obsolete, Purchased
      Price: currency
      Quantity: double
      PurchaseDate InstallDate: date
      Description: textarea 32000 long
      OwnerId: reference defaulted to:User
  User:
    keyPrefix: "005"
    cannot: [deletable]
    fields:
      Username: string 80 required unique
      FirstName: string 40
      LastName: string 80 required
      Name: string 121 required readonly name
      Email: email 128 required lookup
      Alias: string 8 required
      Title Department CompanyName: string 80
      Phone MobilePhone: phone 40
      IsActive: boolean true
      ManagerId: reference to:User as:ManagedUsers
      ProfileId: reference required to:Profile as:Users
      TimeZoneSidKey LocaleSidKey EmailEncodingKey LanguageLocaleKey: picklist 40 required
  Profile:
    keyPrefix: 00e
    cannot: [createable, updateable, deletable, searchable]
    fields:
      Name: string 255 required name
  OpportunityStage:
    keyPrefix: 01J
    cannot: [createable, updateable, deletable, searchable]
    fields:
      MasterLabel ApiName: string 255 readonly
      SortOrder: int readonly
      IsClosed IsWon: boolean readonly
      IsActive: boolean readonly true
      DefaultProbability: percent readonly
      ForecastCategory ForecastCategoryName: picklist 40 readonly
  CaseStatus:
    keyPrefix: 01K
    cannot: [createable, updateable, deletable, searchable]
    fields:
      MasterLabel ApiName: string 255 readonly
      SortOrder: int readonly
      IsClosed: boolean readonly
  TaskStatus:
    keyPrefix: 01L
    cannot: [createable, updateable, deletable, searchable]
    fields:
      MasterLabel ApiName: string 255 readonly
      SortOrder: int readonly
      IsClosed: boolean readonly
